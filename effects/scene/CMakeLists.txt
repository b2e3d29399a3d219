target_sources(rastrum_core PRIVATE
    affine.c animation.c camera.c drawable.c hierarchy.c lights.c material.c pbr.c pick.c pose.c
    query.c queue.c renderer.c scene.c shadow.c)
rastrum_add_shaders(rastrum_core kernels.c pbr_shader.c)
