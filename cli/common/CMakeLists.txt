rastrum_add_program_part(cli_common
    batch.c budget.c environment.c escape.c interrupts.c model_task.c paths.c progress_line.c
    text.c)
target_link_libraries(rastrum_cli_common PUBLIC rastrum_stage)
