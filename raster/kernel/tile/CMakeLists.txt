rastrum_add_shaders(rastrum_core
    blend.c cover.c gradients.c interpolate.c late.c order.c sample_varyings.c setup.c shade.c
    solid.c tile.c tile_memory.c upright.c)
