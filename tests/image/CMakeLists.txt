if(NOT TARGET rastrum::image OR NOT TARGET PkgConfig::RASTRUM_DEFLATE)
    message(STATUS "rastrum: the tests of images are off: they need libdeflate")
    return()
endif()

find_package(PkgConfig QUIET)
pkg_check_modules(SPNG QUIET IMPORTED_TARGET spng)
if(SPNG_FOUND)
    set(judges PkgConfig::RASTRUM_DEFLATE PkgConfig::SPNG)
    rastrum_add_test(image-png SOURCES test_png.c LIBRARIES rastrum::image ${judges})
    rastrum_add_test(image-deflate SOURCES test_deflate.c plain_png.c LIBRARIES ${judges})
    rastrum_link_internals(test-image-deflate image)
else()
    message(STATUS "rastrum: the tests of PNG are off: they need libspng")
endif()
rastrum_add_test(image-compare SOURCES test_compare.c LIBRARIES rastrum::image)
rastrum_add_test(image-file SOURCES test_file.c LIBRARIES rastrum::image)
target_compile_definitions(test-image-file PRIVATE _XOPEN_SOURCE=700)

add_library(test_image_samples STATIC samples.c)
rastrum_configure_target(test_image_samples)
target_link_libraries(test_image_samples PUBLIC test_support rastrum::image PkgConfig::RASTRUM_DEFLATE)
# The tests follow the library's choice of optional formats.
target_compile_definitions(test_image_samples
    PUBLIC $<TARGET_PROPERTY:rastrum_image,COMPILE_DEFINITIONS>)
foreach(name baseline bmp dds hdr ktx2 writing)
    rastrum_add_test(image-${name} SOURCES test_${name}.c LIBRARIES test_image_samples)
endforeach()
if(TARGET PkgConfig::RASTRUM_WEBP)
    # Debian's libwebp-dev holds it too.
    pkg_check_modules(WEBP_DEMUX QUIET IMPORTED_TARGET libwebpdemux)
endif()
if(WEBP_DEMUX_FOUND)
    rastrum_add_test(image-animation SOURCES test_animation.c
        LIBRARIES rastrum::image PkgConfig::WEBP_DEMUX)
endif()
if(TARGET PkgConfig::RASTRUM_ZSTD)
    rastrum_add_test(image-ktx2-lamp SOURCES test_ktx2_lamp.c LIBRARIES test_image_samples)
endif()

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
