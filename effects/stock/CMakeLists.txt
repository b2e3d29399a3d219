target_sources(rastrum_core PRIVATE
    alpha_test.c basic.c dual_texture.c environment_map.c skinned.c surface.c uniforms.c)
rastrum_add_shaders(rastrum_core surface_shader.c)
