rastrum_add_shaders(rastrum_core
    assemble.c bin.c clipped.c cull.c dots.c job.c measure.c rectangles.c skip.c uniforms.c vertex.c)
