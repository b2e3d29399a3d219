if(NOT TARGET rastrum::image)
    return()
endif()

rastrum_add_test(image-png SOURCES test_png.c
    LIBRARIES rastrum::image PkgConfig::RASTRUM_DEFLATE PkgConfig::RASTRUM_SPNG)
rastrum_add_test(image-compare SOURCES test_compare.c LIBRARIES rastrum::image)
rastrum_add_test(image-file SOURCES test_file.c LIBRARIES rastrum::image)
target_compile_definitions(test-image-file PRIVATE _XOPEN_SOURCE=700)

rastrum_add_test(image-formats SOURCES test_formats.c LIBRARIES rastrum::image)
target_include_directories(test-image-formats SYSTEM PRIVATE ${RASTRUM_STB_FOLDER})
# stb's JPEG writer, which makes this test's inputs, shifts bits out of an int.
target_compile_options(test-image-formats PRIVATE -fno-sanitize=shift-base)
target_compile_definitions(test-image-formats
    PRIVATE $<TARGET_PROPERTY:rastrum_image,COMPILE_DEFINITIONS>)
target_link_libraries(test-image-formats PRIVATE
    $<TARGET_NAME_IF_EXISTS:PkgConfig::RASTRUM_JPEG> $<TARGET_NAME_IF_EXISTS:PkgConfig::RASTRUM_WEBP>)

if(RASTRUM_FUZZ)
    rastrum_add_program(fuzz-image SOURCES fuzz_image.c
        LIBRARIES rastrum::image PkgConfig::RASTRUM_DEFLATE -fsanitize=fuzzer)
endif()
