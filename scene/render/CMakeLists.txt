target_sources(rastrum_core PRIVATE camera.c light_tree.c lights.c queue.c renderer.c shadow.c)
add_subdirectory(occlusion)
