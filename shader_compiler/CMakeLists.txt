# rastrum-shader uses none of rastrum's libraries. This folder is also a project of its own, so that
# a cross build can make the program for the machine that builds.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.21)
    file(STRINGS ../CMakeLists.txt declaration REGEX "^project\\(rastrum VERSION")
    string(REGEX MATCH "[0-9.]+" version "${declaration}")
    project(rastrum_shader VERSION ${version} LANGUAGES C)
    set(alone TRUE)
endif()

# glslang's own package fails outright where its programs are not installed, so this looks for the
# libraries. They come in the order in which they must be linked; later versions merge some.
set(missing "")
set(libraries "")
foreach(name glslang-default-resource-limits SPIRV glslang MachineIndependent? GenericCodeGen?
             OGLCompiler? OSDependent? SPIRV-Tools-opt SPIRV-Tools)
    string(REPLACE "?" "" library ${name})
    find_library(RASTRUM_${library}_LIBRARY ${library})
    mark_as_advanced(RASTRUM_${library}_LIBRARY)
    if(RASTRUM_${library}_LIBRARY)
        list(APPEND libraries ${RASTRUM_${library}_LIBRARY})
    elseif(name STREQUAL library)
        list(APPEND missing ${library})
    endif()
endforeach()
set(header_folders "")
foreach(header glslang/Public/resource_limits_c.h spirv-tools/libspirv.h spirv/unified1/spirv.h)
    string(MAKE_C_IDENTIFIER RASTRUM_${header}_FOLDER folder)
    find_path(${folder} ${header})
    mark_as_advanced(${folder})
    list(APPEND header_folders ${${folder}})
    if(NOT ${folder})
        list(APPEND missing ${header})
    endif()
endforeach()
if(NOT missing)
    include(CheckLanguage)
    check_language(CXX)
    if(NOT CMAKE_CXX_COMPILER)
        set(missing "a C++ compiler to link glslang with")
    endif()
endif()
if(missing)
    list(JOIN missing ", " missing)
    if(alone)
        message(FATAL_ERROR "rastrum-shader needs ${missing}")
    endif()
    message(STATUS "rastrum: rastrum-shader is off: it needs ${missing}")
    return()
endif()
enable_language(CXX)
find_package(Threads REQUIRED)

add_executable(rastrum-shader
    main.c output.c
    base/failure.c base/memory.c base/text.c
    front/module.c front/outline.c front/source.c front/type.c front/uniforms.c
    ir/analysis.c ir/constants.c ir/derivatives.c ir/graph.c ir/operations.c ir/schedule.c
    lower/arithmetic.c lower/attributes.c lower/flow.c lower/fragment.c lower/functions.c
    lower/matrices.c lower/program.c lower/stages.c lower/textures.c lower/variables.c
    lower/varyings.c lower/vertex.c
    emit/calls.c emit/expressions.c emit/header.c emit/homes.c emit/loops.c emit/names.c
    emit/pieces.c emit/source.c emit/stage.c emit/vectors.c)
if(alone)
    set_target_properties(rastrum-shader PROPERTIES C_STANDARD 11)
else()
    rastrum_configure_target(rastrum-shader)
endif()
set_target_properties(rastrum-shader PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(rastrum-shader PRIVATE .)
target_include_directories(rastrum-shader SYSTEM PRIVATE ${header_folders})
math(EXPR stack_bytes "256 << 20")
if(WIN32)
    target_link_options(rastrum-shader PRIVATE
        LINKER:$<IF:$<BOOL:${MSVC}>,/STACK:,--stack=>${stack_bytes})
endif()
target_compile_definitions(rastrum-shader PRIVATE
    _XOPEN_SOURCE=700 STACK_BYTES=${stack_bytes} RASTRUM_VERSION="${PROJECT_VERSION}")
target_link_libraries(rastrum-shader PRIVATE ${libraries} Threads::Threads)
