if(NOT TARGET sample-imgui)
    return()
endif()

enable_language(CXX)
rastrum_add_test(imgui-back-end SOURCES test_back_end.cpp
                 LIBRARIES rastrum::image PkgConfig::RASTRUM_IMGUI)
add_test(NAME imgui-sample COMMAND sample-imgui --png demo.png)

# llvmpipe is not built for the sanitizers, which would report its threads and its memory.
find_package(PkgConfig REQUIRED)
pkg_check_modules(RASTRUM_GLES QUIET IMPORTED_TARGET egl glesv2)
if(RASTRUM_GLES_FOUND AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    rastrum_add_test(imgui-llvmpipe SOURCES test_llvmpipe.cpp
                     LIBRARIES rastrum::image PkgConfig::RASTRUM_IMGUI PkgConfig::RASTRUM_GLES)
endif()

# The manual's program writes its baseline, and must then match it.
set(page ${PROJECT_SOURCE_DIR}/docs/imgui.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```cpp\n([^`]*)```" block "${text}")
file(CONFIGURE OUTPUT manual.cpp @ONLY CONTENT "@CMAKE_MATCH_1@")
rastrum_add_program(docs-imgui SOURCES ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp
                    LIBRARIES rastrum::image PkgConfig::RASTRUM_IMGUI)
set_target_properties(docs-imgui PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME docs-imgui COMMAND sh -c "$0 update && $0" $<TARGET_FILE:docs-imgui>)
