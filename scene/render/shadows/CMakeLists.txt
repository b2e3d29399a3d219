target_sources(rastrum_core PRIVATE aim.c contact.c floor.c shadows.c sight.c sun.c)
rastrum_add_shaders(rastrum_core contact_rows.c floor_shader.c)
