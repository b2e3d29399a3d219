target_sources(rastrum_core PRIVATE coarse.c distant.c nearby.c occlusion.c)
rastrum_add_shaders(rastrum_core horizons.c occluder.c)
