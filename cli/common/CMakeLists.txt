find_package(Threads REQUIRED)
rastrum_add_program_part(cli_common
    batch.c budget.c environment.c escape.c interrupts.c model_task.c open_model.c paths.c
    progress_line.c run_program.c shot.c source.c stage.c text.c text_list.c)
target_link_libraries(rastrum_cli_common
    PUBLIC rastrum_options rastrum::image rastrum::model Threads::Threads)
