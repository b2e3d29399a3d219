target_sources(rastrum PRIVATE formats.c inputs.c outputs.c render.c)
