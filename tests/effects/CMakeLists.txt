add_library(effects_painting STATIC painting.c)
rastrum_configure_target(effects_painting)
target_link_libraries(effects_painting PUBLIC test_canvas)

rastrum_add_test(effects-formulas SOURCES test_formulas.c formulas.c LIBRARIES effects_painting)
foreach(name stock sprites text shapes)
    rastrum_add_test(effects-${name} SOURCES test_${name}.c LIBRARIES effects_painting)
endforeach()
rastrum_add_shaders(test-effects-sprites sprite_shaders.c)
rastrum_add_test(effects-user-shaders SOURCES test_user_shaders.c LIBRARIES effects_painting)
rastrum_add_shaders(test-effects-user-shaders probe.c)

if(NOT TARGET rastrum::image)
    return()
endif()

if(TARGET PkgConfig::RASTRUM_HARFBUZZ)
    rastrum_add_test(effects-truetype SOURCES test_truetype.c LIBRARIES effects_painting rastrum::image)
endif()
if(RASTRUM_FUZZ)
    rastrum_add_program(fuzz-truetype SOURCES fuzz_truetype.c LIBRARIES rastrum::image)
    target_compile_options(fuzz-truetype PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz-truetype PRIVATE -fsanitize=fuzzer)
endif()

rastrum_add_program(check-xna
    SOURCES xna/description.c xna/draw.c xna/lines.c xna/main.c LIBRARIES rastrum::image)
rastrum_add_test(effects-check-xna SOURCES test_xna.c LIBRARIES rastrum::image)
add_dependencies(test-effects-check-xna check-xna)
target_compile_definitions(test-effects-check-xna PRIVATE
    _XOPEN_SOURCE=700 CHECK_XNA="$<TARGET_FILE:check-xna>")

# The pictures that real XNA drew are third-party files.
add_test(NAME effects-xna-pictures COMMAND
    sh -c [[test -d "$1" || exit 77; exec "$0" "$1"]]
    $<TARGET_FILE:check-xna> ${RASTRUM_PUBLIC_DATA}/reference/xna-images)
set_tests_properties(effects-xna-pictures PROPERTIES SKIP_RETURN_CODE 77)
