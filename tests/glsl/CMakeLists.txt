if(NOT TARGET rastrum-shader OR CMAKE_CROSSCOMPILING)
    return()
endif()

rastrum_add_test(glsl-command SOURCES test_command.c)
target_compile_definitions(test-glsl-command PRIVATE
    _XOPEN_SOURCE=700 TRANSLATOR="$<TARGET_FILE:rastrum-shader>")
add_dependencies(test-glsl-command rastrum-shader)

enable_language(CXX)
rastrum_add_test(glsl-language SOURCES test_language.c header_in_cpp.cpp LIBRARIES test_canvas)
rastrum_add_shaders(test-glsl-language
    crowded.vert crowded.frag flow.frag lookups.frag wiring.vert wiring.frag flipped.vert flipped.frag)
