target_sources(rastrum PRIVATE info.c)
