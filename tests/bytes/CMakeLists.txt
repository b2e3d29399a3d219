# What RST_BYTES accepts, and that it refuses the rest with its own message.
if(MSVC OR CMAKE_CROSSCOMPILING)
    return()
endif()
enable_language(CXX)
set(flags -I${PROJECT_SOURCE_DIR}/math/include -I${PROJECT_SOURCE_DIR}/raster/include
          -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Werror)
set(c ${CMAKE_C_COMPILER} -std=c11)
set(c_refuses pointer fixed_pointer parameter)
set(cpp ${CMAKE_CXX_COMPILER} -x c++ -std=c++11)
set(cpp_refuses pointer vector string view)

foreach(language c cpp)
    set(compile ${${language}} ${flags} ${CMAKE_CURRENT_SOURCE_DIR}/uses.c)
    add_test(NAME bytes-${language} COMMAND ${compile})
    foreach(name ${${language}_refuses})
        add_test(NAME bytes-${language}-${name} COMMAND ${compile} -DREFUSED=${name})
        set_tests_properties(bytes-${language}-${name} PROPERTIES
            PASS_REGULAR_EXPRESSION "error[^\n]*RST_BYTES takes")
    endforeach()
endforeach()
