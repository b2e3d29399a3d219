rastrum_add_shaders(rastrum_core bin.c cull.c vertex.c)
