target_sources(rastrum PRIVATE formats.c guard.c outputs.c pictures.c render.c sitting.c)
