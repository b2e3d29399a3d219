set(names triangle quaternion spaces hierarchy picking voxels reverse_z sprites effects skinning
          curves planar shader bloom still_life embed)

# The samples and what draws their stills need only rastrum::core, so they build on any platform.
add_library(sample_harness STATIC harness/panel.c harness/player.c harness/props.c)
rastrum_configure_target(sample_harness)
target_include_directories(sample_harness PUBLIC harness)
target_link_libraries(sample_harness PUBLIC rastrum::core)

list(TRANSFORM names APPEND .c OUTPUT_VARIABLE sources)
list(TRANSFORM names PREPEND sample_ OUTPUT_VARIABLE objects)
list(TRANSFORM objects PREPEND & OUTPUT_VARIABLE addresses)
list(JOIN objects ", " objects)
list(JOIN addresses ", " addresses)
configure_file(harness/all_samples.c.in all_samples.c @ONLY)

find_package(Threads REQUIRED)
add_library(sample_all STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/all_samples.c)
rastrum_configure_target(sample_all)
rastrum_add_shaders(sample_all shaders/deferred.c shaders/flag.c shaders/lens.c)
target_link_libraries(sample_all PUBLIC sample_harness PRIVATE Threads::Threads)

if(NOT TARGET rastrum::image OR NOT TARGET rastrum_options)
    message(STATUS "rastrum: the sample programs are off: they need rastrum::image")
    return()
endif()

if(TARGET rastrum::sdl)
    add_library(sample_window STATIC harness/interactive.c)
    target_link_libraries(sample_window PRIVATE rastrum::sdl)
else()
    add_library(sample_window STATIC harness/no_window.c)
endif()
rastrum_configure_target(sample_window)
target_link_libraries(sample_window PUBLIC sample_harness)

add_custom_target(samples)
foreach(name IN LISTS names)
    rastrum_add_program(sample-${name} SOURCES harness/main.c
                        LIBRARIES sample_all sample_window rastrum::image rastrum_options)
    target_compile_definitions(sample-${name} PRIVATE SAMPLE=sample_${name})
    add_dependencies(samples sample-${name})
endforeach()

add_subdirectory(imgui)
