target_sources(rastrum_core PRIVATE
    albedo_tables.c background.c eye.c factors.c material.c object.c pbr.c stage.c
    environment/convolve.c environment/environment.c environment/split.c)
rastrum_add_shaders(rastrum_core
    environment/kernels.c
    shader/background_shader.c shader/pbr_shader.c shader/tone_shader.c)
