rastrum_add_shaders(rastrum_core
    blend_bytes.c blend_floats.c copy_rectangle.c cover.c gradients.c interpolate.c late.c order.c
    output.c paint_dots.c paint_rectangles.c place.c planes.c resolve.c sample_varyings.c setup.c
    shade.c sieve.c solid.c tile.c upright.c)
