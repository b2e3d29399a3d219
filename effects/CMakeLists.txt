rastrum_public_headers(rastrum_core include)
target_sources(rastrum_core PRIVATE
    alpha_test.c basic.c dual_texture.c environment_map.c skinned.c surface.c uniforms.c
    debug.c shapes.c sprite.c sort.c
    font/atlas.c font/builtin.c font/letters.c font/text.c)
rastrum_add_shaders(rastrum_core shaders/sprite.c shaders/surface.c)
add_subdirectory(scene)
