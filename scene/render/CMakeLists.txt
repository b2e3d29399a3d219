target_sources(rastrum_core PRIVATE
    camera.c edges.c glass.c layers.c levels.c light_tree.c lights.c measures.c near_first.c painter.c picture.c queue.c
    renderer.c scratch.c texel_density.c view.c)
rastrum_add_shaders(rastrum_core creases.c)
add_subdirectory(occlusion)
add_subdirectory(shadows)
