rastrum_add_program(check-math
    SOURCES check/main.c check/operations.c check/compound.c LIBRARIES rastrum::math)
add_test(NAME math-tables COMMAND check-math ${CMAKE_CURRENT_SOURCE_DIR}/tables)
set_tests_properties(math-tables PROPERTIES PASS_REGULAR_EXPRESSION "^4617 passed, 0 failed\n$")
add_test(NAME math-runner COMMAND ${CMAKE_COMMAND} -DCHECK_MATH=$<TARGET_FILE:check-math>
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/runner -P ${CMAKE_CURRENT_SOURCE_DIR}/check_runner.cmake)

foreach(name batch bounds camera elementary fast_host lanes transforms values)
    rastrum_add_test(math-${name} SOURCES ${name}.c)
endforeach()
set_source_files_properties(fast_host.c PROPERTIES COMPILE_OPTIONS "-O3;-ffast-math;-ffp-contract=fast")
rastrum_add_shaders(test-math-lanes lane_probe.c)
# Its own copy, since a shared library hides the kernels.
rastrum_add_shaders(test-math-batch ${PROJECT_SOURCE_DIR}/math/batch_kernels.c)

# GCC must refuse the braces that would fill the first lanes of x; Clang must fill x, y and z.
add_test(NAME math-braces COMMAND ${CMAKE_C_COMPILER} -I${PROJECT_SOURCE_DIR}/math/include
    -x c ${CMAKE_CURRENT_SOURCE_DIR}/braces.inc -o ${CMAKE_CURRENT_BINARY_DIR}/braces)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set_tests_properties(math-braces PROPERTIES PASS_REGULAR_EXPRESSION "Werror=missing-braces")
else()
    add_test(NAME math-braces-run COMMAND ${CMAKE_CURRENT_BINARY_DIR}/braces)
    set_tests_properties(math-braces PROPERTIES FIXTURES_SETUP braces)
    set_tests_properties(math-braces-run PROPERTIES FIXTURES_REQUIRED braces)
endif()

# A locale with a decimal comma. Where it cannot be made, the one test that needs it skips.
execute_process(COMMAND localedef --force -i ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale
    ${CMAKE_CURRENT_BINARY_DIR}/comma OUTPUT_QUIET ERROR_QUIET)
set_tests_properties(math-values PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
