# The report's styles and script are kept in files of their own kinds, and compiled in.
set(parts "")
foreach(kind html css js)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.${kind})
    file(READ page/report.${kind} bytes HEX)
    string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
    string(APPEND parts "static const unsigned char report_${kind}[] = {${bytes}};\n")
endforeach()
file(CONFIGURE OUTPUT generated/report_parts.h @ONLY CONTENT "@parts@")

target_sources(rastrum PRIVATE compare.c gallery.c operands.c report.c)
target_include_directories(rastrum PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
