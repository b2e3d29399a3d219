# A host project for tools/cross. The main tree includes it too, for the reference pixels.
cmake_minimum_required(VERSION 3.21)
if(NOT TARGET rastrum::core)
    project(cross LANGUAGES C)
    set(RASTRUM_BUILD_PROGRAMS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(MSVC)
        add_library(thread_locals OBJECT wine_sdk/thread_locals.c)
        link_libraries(thread_locals)
    endif()
    add_subdirectory(../.. rastrum EXCLUDE_FROM_ALL)
    if(MSVC)
        target_include_directories(sample_all PRIVATE wine_sdk)
    endif()
elseif(NOT TARGET sample_all OR NOT TARGET rastrum::model)
    return()
endif()

# These define the pictures, so their own arithmetic must be exact.
add_library(cross_pictures STATIC bench_picture.c lit_picture.c materials_picture.c
            streams_picture.c targets_picture.c textures_picture.c)
rastrum_configure_target(cross_pictures)
rastrum_add_shaders(cross_pictures banded_shader.c ../raster/texel_shader.c)
target_link_libraries(cross_pictures PRIVATE bench_scenes)

# The programs keep the host's flags, however unsafe.
add_executable(draw-pictures main.c math_results.c)
target_link_libraries(draw-pictures PRIVATE cross_pictures sample_all)
add_executable(draw-files files.c)
target_link_libraries(draw-files PRIVATE rastrum::model rastrum::image)

set(readme ${rastrum_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
file(READ ${readme} text)
string(REGEX MATCH "```c\n([^`]*)```" _ "${text}")
file(CONFIGURE OUTPUT first.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(draw-first ${CMAKE_CURRENT_BINARY_DIR}/first.c)
target_link_libraries(draw-first PRIVATE rastrum::image)
