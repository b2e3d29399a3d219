find_package(SDL2 2.0.18 QUIET)
if(NOT TARGET SDL2::SDL2)
    message(STATUS "rastrum: rastrum::sdl and the viewer are off: SDL2 2.0.18 or later was not found")
    return()
endif()

rastrum_add_library(sdl window.c)
rastrum_public_headers(rastrum_sdl ../include)
target_link_libraries(rastrum_sdl PUBLIC rastrum::core PRIVATE SDL2::SDL2)
