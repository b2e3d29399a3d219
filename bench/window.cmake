find_package(X11 QUIET)
if(TARGET rastrum::sdl AND TARGET X11::X11)
    rastrum_add_program(rastrum-bench-window SOURCES window_probe.c LIBRARIES rastrum::sdl X11::X11)
endif()
