# Defines an internal static library from the sources in a folder of the same name.
function(rastrum_add_program_part name)
    list(TRANSFORM ARGN PREPEND ${name}/)
    add_library(rastrum_${name} STATIC ${ARGN})
    rastrum_configure_target(rastrum_${name})
    target_include_directories(rastrum_${name} PUBLIC ${name})
    target_compile_definitions(rastrum_${name} PRIVATE _XOPEN_SOURCE=700)
endfunction()

rastrum_add_program_part(options messages.c options.c values.c)
target_link_libraries(rastrum_options PUBLIC rastrum::core)

add_subdirectory(import)
if(NOT TARGET rastrum_open_model)
    message(STATUS "rastrum: the command and the viewer are off: they need rastrum::model")
    return()
endif()

rastrum_add_program_part(stage files.c shot.c source.c stage.c text_list.c tripod.c)
target_link_libraries(rastrum_stage PUBLIC rastrum_options rastrum_open_model)

add_subdirectory(command)
add_subdirectory(view)
