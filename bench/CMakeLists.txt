# The ten scenes and their variants, drawn with core alone.
add_library(bench_scenes STATIC scene_drawing.c variants.c)
rastrum_configure_target(bench_scenes)
target_include_directories(bench_scenes PUBLIC .)
target_include_directories(bench_scenes SYSTEM PUBLIC peer)
target_link_libraries(bench_scenes PUBLIC rastrum::core)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND TARGET rastrum::image AND TARGET rastrum_options)
    find_package(Threads REQUIRED)
    rastrum_add_program(rastrum-bench
        SOURCES main.c picture.c probes.c workload.c
                effect_cases.c resource_cases.c sprite_cases.c state_cases.c
                geometry_cases.c graph_cases.c target_cases.c texture_cases.c
        LIBRARIES bench_scenes rastrum::image rastrum_options Threads::Threads rt)
    rastrum_add_shaders(rastrum-bench target_shaders.c texture_shaders.c user_shader.c)
    target_compile_definitions(rastrum-bench PRIVATE _GNU_SOURCE)
endif()

add_subdirectory(tools)

# The runner builds the twins with the peer's script. This is for the compilers and the linter.
find_path(GLES3_INCLUDE_DIR GLES3/gl3.h)
if(GLES3_INCLUDE_DIR AND TARGET rastrum-bench)
    file(GLOB twin_sources CONFIGURE_DEPENDS twins/*.c)
    add_library(bench_twins OBJECT ${twin_sources})
    rastrum_configure_target(bench_twins)
    target_link_libraries(bench_twins PRIVATE bench_scenes)
    target_compile_definitions(bench_twins PRIVATE _POSIX_C_SOURCE=200809L)
endif()

find_path(CGLM_INCLUDE_DIR cglm/cglm.h)
if(CGLM_INCLUDE_DIR)
    rastrum_add_program(rastrum-bench-math SOURCES math.c LIBRARIES rastrum::math)
    target_include_directories(rastrum-bench-math SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
else()
    message(STATUS "rastrum: the math benchmark is off: cglm was not found")
endif()

find_package(embree 3 QUIET)
if(TARGET embree)
    rastrum_add_program(rastrum-bench-rays SOURCES rays.c LIBRARIES rastrum::core embree)
else()
    message(STATUS "rastrum: the ray benchmark is off: Embree 3 was not found")
endif()

if(TARGET rastrum::model)
    rastrum_add_program(rastrum-bench-make-model SOURCES make_model.c LIBRARIES rastrum::math)
    rastrum_add_program(rastrum-bench-load SOURCES load_model.c LIBRARIES rastrum::model)
    if(TARGET rastrum-import)
        enable_language(CXX)
        find_package(assimp REQUIRED)
        target_compile_definitions(rastrum-bench-load PRIVATE HAS_ASSIMP)
        target_link_libraries(rastrum-bench-load PRIVATE assimp::assimp)
    endif()
endif()

find_package(X11 QUIET)
if(TARGET rastrum::sdl AND TARGET X11::X11)
    rastrum_add_program(rastrum-bench-window SOURCES window_probe.c LIBRARIES rastrum::sdl X11::X11)
endif()
