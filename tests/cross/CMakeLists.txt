# A host project for tools/cross. The main tree includes it too, for the reference pixels.
cmake_minimum_required(VERSION 3.21)
if(NOT TARGET rastrum::core)
    project(cross LANGUAGES C)
    set(RASTRUM_BUILD_IO OFF)
    set(RASTRUM_BUILD_PROGRAMS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_subdirectory(../.. rastrum EXCLUDE_FROM_ALL)
elseif(NOT TARGET sample_all)
    return()
endif()

# These define the pictures, so their own arithmetic must be exact.
add_library(cross_pictures STATIC bench_picture.c lit_picture.c materials_picture.c
            streams_picture.c targets_picture.c textures_picture.c)
rastrum_configure_target(cross_pictures)
rastrum_add_shaders(cross_pictures banded_shader.c ../raster/texel_shader.c)
target_link_libraries(cross_pictures PRIVATE bench_scenes)

# This keeps the host's flags, however unsafe.
add_executable(draw-pictures main.c math_results.c)
target_link_libraries(draw-pictures PRIVATE cross_pictures sample_all)
