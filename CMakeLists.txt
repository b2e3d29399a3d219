cmake_minimum_required(VERSION 3.21)
project(rastrum VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A fast software rasterizer that gives the same pixels everywhere")

option(RASTRUM_BUILD_PROGRAMS "Build the command, the samples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(RASTRUM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RASTRUM_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(cmake/RastrumShaders.cmake)
include(cmake/RastrumTargets.cmake)

add_subdirectory(math)
add_subdirectory(raster)
add_subdirectory(effects)
add_subdirectory(io)

if(RASTRUM_BUILD_PROGRAMS)
    add_subdirectory(cli)
    add_subdirectory(samples)
    add_subdirectory(bench)
endif()

if(RASTRUM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
