target_sources(rastrum_core PRIVATE
    affine.c animation.c hierarchy.c material.c pick.c pose.c query.c scene.c surface.c)
rastrum_add_shaders(rastrum_core kernels.c)
