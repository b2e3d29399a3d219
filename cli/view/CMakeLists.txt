if(TARGET rastrum::sdl)
    rastrum_add_program(rastrum-view SOURCES command.c main.c viewer.c
        LIBRARIES rastrum_cli_common rastrum::sdl)
endif()
