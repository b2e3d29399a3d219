target_sources(rastrum_core PRIVATE
    animation.c changes.c drawable.c hierarchy.c item_tree.c morph.c part.c pick.c pose.c query.c
    scene.c tree.c triangle_tree.c variant.c world_box.c)
rastrum_add_shaders(rastrum_core kernels.c trace.c)
