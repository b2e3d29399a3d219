target_sources(rastrum_core PRIVATE
    animation.c drawable.c hierarchy.c morph.c part.c pick.c pose.c query.c scene.c variant.c)
rastrum_add_shaders(rastrum_core kernels.c)
