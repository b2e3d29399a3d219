if(NOT TARGET sample_all OR NOT TARGET rastrum::image)
    return()
endif()

rastrum_add_test(samples-stills SOURCES test_stills.c LIBRARIES sample_all rastrum::image)
rastrum_add_test(samples-lessons SOURCES test_lessons.c LIBRARIES sample_all rastrum::image)

find_package(X11 QUIET)
if(NOT TARGET rastrum-view OR NOT TARGET X11::X11 OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(STATUS "rastrum: the window tests are off: they need the viewer, Linux and Xlib")
    return()
endif()

rastrum_add_test(samples-windows SOURCES test_windows.c desktop.c
                 LIBRARIES sample_all rastrum::image X11::X11)
target_compile_definitions(test-samples-windows PRIVATE BIN_DIR="$<TARGET_FILE_DIR:rastrum-view>")
add_dependencies(test-samples-windows rastrum rastrum-view sample-spaces)
