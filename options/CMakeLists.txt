# The command line of every program: the command, the samples and the benchmark.
rastrum_add_program_part(options messages.c options.c values.c)
target_link_libraries(rastrum_options PUBLIC rastrum::core)
