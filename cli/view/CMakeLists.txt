if(TARGET rastrum::sdl AND TARGET rastrum_stage)
    rastrum_add_program(rastrum-view SOURCES main.c viewer.c
                        LIBRARIES rastrum_stage rastrum::image rastrum::sdl)
endif()
