if(TARGET rastrum_image)
    target_sources(rastrum_image PRIVATE truetype.c truetype_check.c)
    # stb_truetype shifts bytes into sign bits, and casts a damaged glyph's coordinates to short.
    set_source_files_properties(truetype.c TARGET_DIRECTORY rastrum_image PROPERTIES
        COMPILE_OPTIONS "-fwrapv;-fno-sanitize=shift-base,float-cast-overflow")
endif()
