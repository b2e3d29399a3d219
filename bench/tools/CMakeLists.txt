find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(BENCH_PEERS QUIET IMPORTED_TARGET egl glesv2 pixman-1)
endif()
if(NOT BENCH_PEERS_FOUND OR NOT TARGET rastrum-bench)
    message(STATUS "rastrum: the benchmark of tools' work is off: it needs EGL, OpenGL ES and pixman")
    return()
endif()

rastrum_add_program(rastrum-bench-tools
    SOURCES main.c ../picture.c
            script.c scripts_2d.c scripts_3d.c script_gl.c script_rastrum.c
            flat.c flat_pixman.c flat_rastrum.c
    LIBRARIES rastrum::image rastrum_options PkgConfig::BENCH_PEERS m)
rastrum_add_shaders(rastrum-bench-tools blur_shader.c)
target_compile_definitions(rastrum-bench-tools PRIVATE _POSIX_C_SOURCE=200809L)
