# The report's head, styles and script are kept as HTML and compiled in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(READ report.html bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
file(CONFIGURE OUTPUT generated/report_head.h @ONLY
     CONTENT "static const unsigned char report_head[] = {@bytes@};\n")

find_package(Threads REQUIRED)
rastrum_add_program(rastrum
    SOURCES batch.c compare.c formats.c info.c inputs.c main.c outputs.c pair.c paths.c render.c
            report.c text.c
    LIBRARIES rastrum_stage rastrum::image Threads::Threads)
target_include_directories(rastrum PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(rastrum PRIVATE _XOPEN_SOURCE=700)
if(TARGET rastrum-import)
    add_dependencies(rastrum rastrum-import)
endif()
