find_package(assimp QUIET)
include(CheckLanguage)
check_language(CXX)
if(NOT assimp_FOUND OR NOT CMAKE_CXX_COMPILER OR NOT TARGET PkgConfig::RASTRUM_DEFLATE)
    message(STATUS "rastrum: rastrum-import is off: it needs assimp, libdeflate and a C++ compiler")
    return()
endif()
enable_language(CXX)
rastrum_add_program(rastrum-import
    SOURCES amf.cpp collada.cpp convert.cpp glb.cpp hierarchy.cpp main.cpp materials.cpp
            meshes.cpp messages.cpp model_files.cpp precision.cpp twins.cpp
            fbx/clips.cpp fbx/curve.cpp fbx/lens.cpp fbx/objects.cpp fbx/pose.cpp fbx/prepare.cpp
            fbx/records.cpp fbx/repair.cpp
    LIBRARIES rastrum::model rastrum::image assimp::assimp PkgConfig::RASTRUM_DEFLATE)
rastrum_link_internals(rastrum-import model image)
set_target_properties(rastrum-import PROPERTIES CXX_STANDARD 17)
