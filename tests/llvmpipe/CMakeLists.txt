# tools/check-glsl runs this. It loads shaders, which call back into all of the library.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    rastrum_add_program(glsl-runner SOURCES runner.c LIBRARIES rastrum::core ${CMAKE_DL_LIBS})
    target_compile_definitions(glsl-runner PRIVATE _POSIX_C_SOURCE=200809L)
    target_link_options(glsl-runner PRIVATE
        LINKER:--export-dynamic,--whole-archive,$<TARGET_FILE:rastrum::core>,--no-whole-archive)
    set_target_properties(glsl-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
