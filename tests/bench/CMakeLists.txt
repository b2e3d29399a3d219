if(TARGET bench_scenes)
    rastrum_add_test(bench-scenes SOURCES scenes.c LIBRARIES bench_scenes)
endif()
