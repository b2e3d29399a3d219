# Opens a model and sets up its pictures from named options, for the command, the viewer and the
# Python package. Nothing here prints or exits.
if(NOT TARGET rastrum::model OR NOT UNIX)
    return()
endif()

find_package(Threads REQUIRED)
rastrum_add_program_part(stage open_model.c run_program.c shot.c source.c stage.c text_list.c)
target_link_libraries(rastrum_stage
    PUBLIC rastrum_options rastrum::image rastrum::model Threads::Threads)
set_target_properties(rastrum_stage rastrum_options PROPERTIES POSITION_INDEPENDENT_CODE ON)
