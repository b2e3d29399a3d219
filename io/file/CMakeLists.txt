if(TARGET rastrum_image)
    target_sources(rastrum_image PRIVATE file_system.c path.c read.c write.c)
endif()
