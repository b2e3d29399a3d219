rastrum_add_shaders(rastrum_core assemble.c bin.c clipped.c cull.c job.c uniforms.c vertex.c)
