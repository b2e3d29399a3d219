# The report's head, styles and script are kept as HTML and compiled in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(READ report.html bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
file(CONFIGURE OUTPUT generated/report_head.h @ONLY
     CONTENT "static const unsigned char report_head[] = {@bytes@};\n")

target_sources(rastrum PRIVATE compare.c operands.c report.c)
target_include_directories(rastrum PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
