rastrum_add_shaders(rastrum_core bin.c clipped.c cull.c job.c uniforms.c vertex.c)
