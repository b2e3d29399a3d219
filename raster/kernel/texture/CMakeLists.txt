rastrum_add_shaders(rastrum_core convert.c detail.c filter.c filter_floats.c locate.c look_up.c mipmap.c sample.c)
