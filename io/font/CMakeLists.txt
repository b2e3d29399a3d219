if(NOT TARGET rastrum_image)
    return()
endif()

# 4.0 is the first that gives outlines.
rastrum_find_module(RASTRUM_HARFBUZZ harfbuzz>=4.0 hb_font_create)
if(NOT RASTRUM_HARFBUZZ_FOUND)
    message(STATUS "rastrum: font files are off: HarfBuzz 4 or later was not found")
    target_sources(rastrum_image PRIVATE without_harfbuzz.c)
    return()
endif()

target_sources(rastrum_image PRIVATE face.c truetype.c)
target_link_libraries(rastrum_image PRIVATE PkgConfig::RASTRUM_HARFBUZZ)
# stb_truetype casts a damaged glyph's coordinates to int.
set_source_files_properties(truetype.c TARGET_DIRECTORY rastrum_image PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=float-cast-overflow)
