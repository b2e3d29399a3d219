if(NOT TARGET rastrum::model)
    return()
endif()

add_library(test_loading STATIC loading.c)
rastrum_configure_target(test_loading)
target_link_libraries(test_loading PUBLIC test_support rastrum::model rastrum::image)
target_compile_definitions(test_loading PUBLIC _XOPEN_SOURCE=700)

foreach(name files gltf obj robustness stl_ply)
    rastrum_add_test(model-${name} SOURCES test_${name}.c LIBRARIES test_loading)
endforeach()

add_library(test_package STATIC package.c)
rastrum_configure_target(test_package)
target_link_libraries(test_package PUBLIC rastrum::image PkgConfig::RASTRUM_DEFLATE)
foreach(name 3mf packed)
    rastrum_add_test(model-${name} SOURCES test_${name}.c LIBRARIES test_loading test_package)
endforeach()

if(TARGET rastrum-import)
    rastrum_add_test(model-import SOURCES test_import.c LIBRARIES test_loading rastrum_cli_common)
    target_compile_definitions(test-model-import PRIVATE
        PROGRAM_FOLDER="$<TARGET_FILE_DIR:rastrum-import>")
    add_dependencies(test-model-import rastrum-import)
    set_tests_properties(model-import PROPERTIES ENVIRONMENT
        LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
endif()

if(RASTRUM_FUZZ)
    set(scratch ${PROJECT_BINARY_DIR}/tests/scratch/fuzz-obj)
    file(COPY ../inputs/obj/paint.png DESTINATION ${scratch})
    foreach(format 3mf gltf obj ply stl)
        rastrum_add_program(fuzz-${format} SOURCES fuzz_${format}.c LIBRARIES rastrum::model)
        target_compile_definitions(fuzz-${format} PRIVATE
            SOURCE_DIR="${PROJECT_SOURCE_DIR}" SCRATCH_DIR="${scratch}")
        target_compile_options(fuzz-${format} PRIVATE -fsanitize=fuzzer)
        target_link_options(fuzz-${format} PRIVATE -fsanitize=fuzzer)
    endforeach()
    target_link_libraries(fuzz-3mf PRIVATE test_package)
endif()
