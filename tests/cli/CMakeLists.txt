find_package(cJSON QUIET)
if(NOT TARGET rastrum OR NOT cJSON_FOUND)
    message(STATUS "rastrum: the tests of the command are off: they need it, and cJSON")
    return()
endif()

add_library(test_shell STATIC shell.c table.c)
rastrum_configure_target(test_shell)
target_link_libraries(test_shell PUBLIC test_support rastrum::image cjson)
target_compile_definitions(test_shell
    PUBLIC _XOPEN_SOURCE=700 PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:rastrum>")

foreach(name camera cases compare guards looks models output reported textures usage)
    rastrum_add_test(cli-${name} SOURCES test_${name}.c LIBRARIES test_shell)
    add_dependencies(test-cli-${name} rastrum)
endforeach()

rastrum_add_test(cli-stage SOURCES test_stage.c ../../cli/view/command.c
    LIBRARIES test_shell rastrum_cli_common)
add_dependencies(test-cli-stage rastrum)

if(TARGET rastrum-import)
    target_compile_definitions(test-cli-reported PRIVATE HAS_IMPORTER)
    add_dependencies(test-cli-reported rastrum-import)
endif()
