# Defines an internal static library from the sources in a folder of the same name.
function(rastrum_add_program_part name)
    list(TRANSFORM ARGN PREPEND ${name}/)
    add_library(rastrum_${name} STATIC ${ARGN})
    rastrum_configure_target(rastrum_${name})
    target_include_directories(rastrum_${name} PUBLIC ${name})
endfunction()

rastrum_add_program_part(options messages.c options.c values.c)
target_link_libraries(rastrum_options PUBLIC rastrum::core)

foreach(folder import view)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
