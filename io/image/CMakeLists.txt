rastrum_find_module(RASTRUM_DEFLATE libdeflate libdeflate_crc32)
rastrum_find_module(RASTRUM_ISAL libisal isal_deflate_stateless)
rastrum_find_module(RASTRUM_JPEG libjpeg jpeg_std_error)
rastrum_find_module(RASTRUM_WEBP libwebp WebPGetInfo)
rastrum_find_module(RASTRUM_ZSTD libzstd ZSTD_decompress)
find_path(RASTRUM_STB_FOLDER stb_image.h PATH_SUFFIXES stb)
# stb is only headers, so this machine's copy serves any target.
find_path(RASTRUM_STB_FOLDER stb_image.h PATHS /usr/include/stb NO_CMAKE_FIND_ROOT_PATH NO_DEFAULT_PATH)
if(NOT RASTRUM_STB_FOLDER)
    message(STATUS "rastrum: rastrum::image is off: it needs stb; name its folder in RASTRUM_STB_FOLDER")
    return()
endif()

rastrum_add_library(image
    format.c
    decode/decode.c decode/bmp_indexed.c decode/hdr.c decode/png.c decode/png_samples.c
    decode/png_unfilter.c decode/stb.c
    deflate/checksums.c deflate/deflate_plainly.c deflate/huffman.c deflate/inflate.c
    deflate/inflate_plainly.c
    encode/encode.c encode/animation.c encode/deflate.c encode/stb.c encode/webp.c
    texture/load.c texture/container.c texture/dds.c texture/ktx2.c texture/coding.c
    texture/texels.c texture/bc7.c texture/uastc.c texture/etc1s.c texture/etc1s_codes.c
    compare/baseline.c compare/compare.c compare/difference.c)
# stb's JPEG writer shifts bits out of an int.
set(wrapping -fwrapv -fno-sanitize=shift-base)
_rastrum_spell(wrapping)
set_source_files_properties(encode/stb.c PROPERTIES COMPILE_OPTIONS "${wrapping}")
rastrum_public_headers(rastrum_image ../include)
target_include_directories(rastrum_image SYSTEM PRIVATE ${RASTRUM_STB_FOLDER})
target_compile_definitions(rastrum_image PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
# The filters and the comparison rely on loops being unrolled and vectorised.
set(optimised -O3)
_rastrum_spell(optimised)
# On WebAssembly it would undo the flags that keep the faulty vectorisers off.
if(NOT EMSCRIPTEN)
    target_compile_options(rastrum_image PRIVATE $<$<NOT:$<CONFIG:Debug,MinSizeRel>>:${optimised}>)
endif()
target_link_libraries(rastrum_image PUBLIC rastrum::core)

if(RASTRUM_DEFLATE_FOUND)
    target_compile_definitions(rastrum_image PRIVATE RSTI_HAS_DEFLATE)
    target_link_libraries(rastrum_image PRIVATE PkgConfig::RASTRUM_DEFLATE)
else()
    message(STATUS "rastrum: PNG and ZIP are slower, and PNG files larger: libdeflate was not found")
endif()

# The other libjpeg, whose versions start at 6, draws other pixels.
if(RASTRUM_JPEG_FOUND AND RASTRUM_JPEG_VERSION VERSION_LESS 6)
    target_sources(rastrum_image PRIVATE decode/jpeg.c)
    target_compile_definitions(rastrum_image PRIVATE RSTI_HAS_JPEG)
    target_link_libraries(rastrum_image PRIVATE PkgConfig::RASTRUM_JPEG)
else()
    message(STATUS "rastrum: reading JPEG is off: libjpeg-turbo was not found")
endif()

if(RASTRUM_WEBP_FOUND)
    target_sources(rastrum_image PRIVATE decode/webp.c)
    target_compile_definitions(rastrum_image PRIVATE RSTI_HAS_WEBP)
    target_link_libraries(rastrum_image PRIVATE PkgConfig::RASTRUM_WEBP)
else()
    message(STATUS "rastrum: WebP is off: libwebp was not found")
endif()

if(RASTRUM_ZSTD_FOUND)
    target_compile_definitions(rastrum_image PRIVATE RSTI_HAS_ZSTD)
    target_link_libraries(rastrum_image PRIVATE PkgConfig::RASTRUM_ZSTD)
else()
    message(STATUS "rastrum: KTX2 with Zstandard is off: libzstd was not found")
endif()

if(RASTRUM_ISAL_FOUND)
    set_property(SOURCE encode/deflate.c APPEND PROPERTY COMPILE_DEFINITIONS RSTI_HAS_ISAL)
    target_link_libraries(rastrum_image PRIVATE PkgConfig::RASTRUM_ISAL)
else()
    message(STATUS "rastrum: quick PNG encoding is off: ISA-L was not found")
endif()
