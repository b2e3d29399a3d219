rastrum_add_library(math
    color.c color_names.c cpu.c elementary.c matrix.c projection.c quaternion.c scalar.c transform.c
    vector.c)
rastrum_public_headers(rastrum_math include)
target_link_libraries(rastrum_math PUBLIC m)
# Without this, GCC will not inline one exported function into another.
target_compile_options(rastrum_math PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
