if(NOT TARGET rastrum-import OR NOT TARGET test_loading)
    return()
endif()

rastrum_add_test(import SOURCES main.c importing.c test_child.c test_collada.c test_fbx.c
    LIBRARIES test_loading rastrum_cli_common)
target_compile_definitions(test-import PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:rastrum-import>")
add_dependencies(test-import rastrum-import)
set_tests_properties(import PROPERTIES ENVIRONMENT
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
