rastrum_add_library(math cpu.c)
rastrum_public_headers(rastrum_math include)
target_link_libraries(rastrum_math PUBLIC m)
