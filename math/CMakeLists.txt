rastrum_add_library(math
    batch.c box.c camera.c color.c color_names.c convex.c cpu.c curve.c elementary.c frustum.c hash.c
    matrix.c plane.c projection.c quaternion.c ray.c rect.c scalar.c sphere.c to_string.c transform.c
    vector.c version.c voxel.c)
rastrum_add_shaders(rastrum_math batch_kernels.c)
_rastrum_targets_x86_64(x86_64)
if(x86_64)
    target_compile_definitions(rastrum_math PRIVATE RSTI_HAS_WIDE_BUILDS)
endif()
rastrum_public_headers(rastrum_math include)
if(NOT MSVC)
    target_link_libraries(rastrum_math PUBLIC m)
endif()
if(WIN32 AND NOT BUILD_SHARED_LIBS)
    target_compile_definitions(rastrum_math PUBLIC RST_STATIC)
endif()
