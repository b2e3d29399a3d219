if(TARGET rastrum::image)
    rastrum_add_program(check-xna
        SOURCES xna/description.c xna/draw.c xna/lines.c xna/main.c LIBRARIES rastrum::image)
endif()
