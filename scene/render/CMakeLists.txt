target_sources(rastrum_core PRIVATE camera.c lights.c queue.c renderer.c shadow.c)
