target_sources(rastrum_core PRIVATE atlas.c builtin_font.c letters.c sprite.c text.c)
rastrum_add_shaders(rastrum_core sprite_shader.c)
