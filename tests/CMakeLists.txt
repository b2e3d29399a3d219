find_package(cmocka QUIET)
if(NOT cmocka_FOUND)
    message(STATUS "rastrum: tests are off: cmocka was not found")
    return()
endif()

set(RASTRUM_PUBLIC_DATA ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Third-party models and XNA pictures; the tests that need them skip when they are absent")

add_library(test_support STATIC support/check.c)
rastrum_configure_target(test_support)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC ${CMOCKA_LIBRARIES} rastrum::math)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" PUBLIC_DATA_DIR="${RASTRUM_PUBLIC_DATA}")

add_library(test_canvas STATIC support/canvas.c)
rastrum_configure_target(test_canvas)
target_link_libraries(test_canvas PUBLIC test_support rastrum::core)

# rastrum_add_test(<name> SOURCES <file>... LIBRARIES <target>...) builds and registers test-<name>.
# It runs in a folder of its own, where it may write. Status 77 means that it skipped.
function(rastrum_add_test name)
    rastrum_add_program(test-${name} ${ARGN})
    target_link_libraries(test-${name} PRIVATE test_support)
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    set(scratch ${PROJECT_BINARY_DIR}/tests/scratch/${name})
    file(MAKE_DIRECTORY ${scratch})
    add_test(NAME ${name} COMMAND test-${name} WORKING_DIRECTORY ${scratch})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

foreach(module math raster bytes effects scene pbr image model import cli samples imgui bench docs glsl llvmpipe cross hosts)
    add_subdirectory(${module})
endforeach()
