find_package(Threads REQUIRED)

add_library(raster_test_shaders STATIC)
rastrum_configure_target(raster_test_shaders)
rastrum_add_shaders(raster_test_shaders plain_shader.c placed_shader.c shaders.c texel_shader.c)
target_link_libraries(raster_test_shaders PUBLIC rastrum::core)

add_library(raster_fixture STATIC fixture.c guarded.c lookup.c reference.c reference_color.c
            scene.c texel_probe.c texel_reference.c)
rastrum_configure_target(raster_fixture)
target_compile_definitions(raster_fixture PUBLIC _GNU_SOURCE)
target_link_libraries(raster_fixture PUBLIC raster_test_shaders test_canvas Threads::Threads m)

foreach(topic allocation arrays attachments clipping coverage cube_and_depth errors float_modes
              geometry hidden images invariance lines memory order progress queries sampling shading sharing states
              targets textures threads upright)
    rastrum_add_test(raster-${topic} SOURCES ${topic}.c LIBRARIES raster_fixture)
endforeach()
foreach(topic atlas conversions texel_formats texel_levels)
    rastrum_add_test(raster-${topic} SOURCES ${topic}.c LIBRARIES raster_fixture)
endforeach()
rastrum_add_test(raster-built_ins SOURCES built_ins.c LIBRARIES test_canvas)
rastrum_add_shaders(test-raster-built_ins built_in_shader.c)
rastrum_add_test(raster-direct SOURCES direct.c flat_scene.c LIBRARIES raster_fixture)
rastrum_add_test(raster-shared_texels SOURCES shared_texels.c LIBRARIES raster_fixture)
rastrum_add_shaders(test-raster-shared_texels slots_shader.c)
target_sources(test-raster-hidden PRIVATE placed_picture.c)
# Its own copy, since a shared library hides the kernels.
target_sources(test-raster-conversions PRIVATE ${PROJECT_SOURCE_DIR}/raster/format.c)
rastrum_add_shaders(test-raster-conversions ${PROJECT_SOURCE_DIR}/raster/kernel/texture/convert.c)
target_link_libraries(test-raster-threads PRIVATE ${CMAKE_DL_LIBS})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    rastrum_add_test(raster-cores SOURCES cores.c LIBRARIES raster_fixture)
endif()

if(RASTRUM_FUZZ)
    rastrum_add_program(fuzz-draw SOURCES flat_scene.c fuzz_draw.c LIBRARIES raster_test_shaders)
    target_link_options(fuzz-draw PRIVATE -fsanitize=fuzzer)
endif()
