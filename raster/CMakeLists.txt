set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

rastrum_add_library(core
    arena.c attribute.c clear.c clip.c context.c cores.c draw.c error.c geometry.c image.c
    indices.c memory.c mesh.c pass.c pipeline.c pool.c render.c texels.c texture.c)
rastrum_add_shaders(rastrum_core
    kernel/bin.c kernel/blend.c kernel/cover.c kernel/cull.c kernel/filter.c kernel/gradients.c
    kernel/interpolate.c kernel/late.c kernel/mipmap.c kernel/order.c kernel/sample.c
    kernel/sample_varyings.c kernel/setup.c kernel/shade.c kernel/solid.c kernel/tile.c
    kernel/tile_memory.c kernel/upright.c kernel/vertex.c)
rastrum_public_headers(rastrum_core include)
target_link_libraries(rastrum_core PUBLIC rastrum::math PRIVATE Threads::Threads)
