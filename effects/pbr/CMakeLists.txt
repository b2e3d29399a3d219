target_sources(rastrum_core PRIVATE material.c pbr.c)
rastrum_add_shaders(rastrum_core pbr_shader.c)
