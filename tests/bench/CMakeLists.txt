if(TARGET bench_scenes)
    rastrum_add_test(bench-scenes SOURCES scenes.c LIBRARIES bench_scenes)
endif()

if(TARGET rastrum-bench-tools)
    add_test(NAME bench-wrong-picture
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wrong_picture.sh ${PROJECT_SOURCE_DIR}/bench/runner
                     ${PROJECT_BINARY_DIR})
    set_tests_properties(bench-wrong-picture PROPERTIES SKIP_RETURN_CODE 77)
endif()
