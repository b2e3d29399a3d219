# The ten scenes, drawn with core alone.
add_library(bench_scenes STATIC scene_drawing.c)
rastrum_configure_target(bench_scenes)
target_include_directories(bench_scenes PUBLIC .)
target_include_directories(bench_scenes SYSTEM PUBLIC peer)
target_link_libraries(bench_scenes PUBLIC rastrum::core)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND TARGET rastrum::image AND TARGET rastrum_options)
    find_package(Threads REQUIRED)
    rastrum_add_program(rastrum-bench
        SOURCES main.c probes.c variants.c workload.c
                effect_cases.c resource_cases.c sprite_cases.c state_cases.c
        LIBRARIES bench_scenes rastrum::image rastrum_options Threads::Threads rt)
    rastrum_add_shaders(rastrum-bench user_shader.c)
    target_compile_definitions(rastrum-bench PRIVATE _GNU_SOURCE)
endif()

include(${CMAKE_CURRENT_SOURCE_DIR}/math.cmake OPTIONAL)
include(${CMAKE_CURRENT_SOURCE_DIR}/models.cmake OPTIONAL)
include(${CMAKE_CURRENT_SOURCE_DIR}/window.cmake OPTIONAL)
