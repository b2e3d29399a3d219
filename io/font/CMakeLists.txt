if(NOT TARGET rastrum_image)
    return()
endif()

find_package(PkgConfig QUIET)
# 4.0 is the first that gives outlines.
pkg_check_modules(RASTRUM_HARFBUZZ QUIET IMPORTED_TARGET GLOBAL harfbuzz>=4.0)
if(NOT RASTRUM_HARFBUZZ_FOUND)
    message(WARNING "rastrum: font files are off: HarfBuzz 4 or later was not found")
    target_sources(rastrum_image PRIVATE without_harfbuzz.c)
    return()
endif()

target_sources(rastrum_image PRIVATE face.c truetype.c)
target_link_libraries(rastrum_image PRIVATE PkgConfig::RASTRUM_HARFBUZZ)
# stb_truetype casts a damaged glyph's coordinates to int.
set_source_files_properties(truetype.c TARGET_DIRECTORY rastrum_image PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=float-cast-overflow)
