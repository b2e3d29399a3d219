rastrum_add_shaders(rastrum_core convert.c filter.c mipmap.c sample.c)
