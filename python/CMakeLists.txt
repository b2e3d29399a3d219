# The module of the Python package. pip builds it through pyproject.toml. In another build it is
# optional, and this folder of the build tree can go on PYTHONPATH.
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND OR NOT TARGET rastrum_stage)
    set(needs "it needs a POSIX system, stb, and the headers of Python 3.11 or later")
    if(SKBUILD)
        message(FATAL_ERROR "rastrum: cannot build the package: ${needs}; see docs/python.md")
    endif()
    message(STATUS "rastrum: the Python package is off: ${needs}")
    return()
endif()

Python_add_library(rastrum_python MODULE
    binding/camera.c binding/images.c binding/job.c binding/module.c binding/nodes.c
    binding/scene.c binding/shots.c)
rastrum_configure_target(rastrum_python)
target_link_libraries(rastrum_python PRIVATE rastrum_stage)
rastrum_link_internals(rastrum_python image)
set_target_properties(rastrum_python PROPERTIES
    OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/rastrum)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # Another module in the process may hold another rastrum, or another Draco.
    target_link_options(rastrum_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
    install(TARGETS rastrum_python LIBRARY DESTINATION rastrum COMPONENT python)
else()
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} rastrum/*.py)
    foreach(source IN LISTS sources)
        configure_file(${source} ${source} COPYONLY)
    endforeach()
endif()
