rastrum_add_library(core
    arena.c attachment.c attribute.c available_memory.c borders.c clear.c clip.c contents.c
    context.c context_memory.c cores.c direct.c draw.c error.c forecast.c format.c geometry.c image.c indices.c levels.c
    memory.c mesh.c mesh_data.c outputs.c pass.c pipeline.c placement.c pool.c progress.c render.c
    texels.c texture.c texture_target.c)
add_subdirectory(kernel/texture)
add_subdirectory(kernel/tile)
add_subdirectory(kernel/vertex)
rastrum_public_headers(rastrum_core include)
target_link_libraries(rastrum_core PUBLIC rastrum::math)

if(WIN32)
    target_sources(rastrum_core PRIVATE system_threads_windows.c)
    target_compile_definitions(rastrum_core PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:RST_BUILDING_CORE_DLL>)
else()
    target_sources(rastrum_core PRIVATE system_threads_posix.c)
endif()
# With Emscripten, the host's own -pthread decides whether there are threads.
if(NOT WIN32 AND NOT EMSCRIPTEN)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
    target_link_libraries(rastrum_core PRIVATE Threads::Threads)
endif()
