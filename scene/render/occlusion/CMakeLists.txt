target_sources(rastrum_core PRIVATE distant.c nearby.c occlusion.c)
rastrum_add_shaders(rastrum_core horizons.c occluder.c)
