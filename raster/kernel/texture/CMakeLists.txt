rastrum_add_shaders(rastrum_core filter.c mipmap.c sample.c)
