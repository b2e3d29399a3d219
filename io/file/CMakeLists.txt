if(TARGET rastrum_image)
    target_sources(rastrum_image PRIVATE file.c)
endif()
