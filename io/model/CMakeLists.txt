option(RASTRUM_DRACO "Read Draco-compressed glTF, if Draco is found" ON)

if(NOT TARGET rastrum::image)
    message(STATUS "rastrum: rastrum::model is off: it needs rastrum::image")
    return()
endif()

rastrum_add_library(model
    model.c cut_outs.c detect.c loader.c source.c paths.c listing.c text.c polygon.c draft.c
    textures.c picture_levels.c far_out.c loose_maps.c
    3mf/3mf.c 3mf/build.c 3mf/layers.c 3mf/looks.c 3mf/mesh.c 3mf/model_part.c 3mf/paint.c
    3mf/properties.c 3mf/resources.c 3mf/slicer.c 3mf/surface.c 3mf/xml.c
    obj/library.c obj/mtl.c obj/obj.c obj/obj_elements.c obj/obj_parse.c obj/obj_smooth.c
    obj/obj_vertices.c obj/statement.c
    packed/gzip.c packed/unpack.c packed/zip.c
    ply/ply.c ply/ply_file.c ply/ply_records.c
    stl/stl.c)
rastrum_add_shaders(rastrum_model obj/tidy_lines.c)
rastrum_public_headers(rastrum_model ../include)
target_link_libraries(rastrum_model PUBLIC rastrum::core)
rastrum_link_internals(rastrum_model image)

find_package(cJSON QUIET)
if(NOT cJSON_FOUND)
    message(STATUS "rastrum: glTF is off: cJSON was not found")
    target_sources(rastrum_model PRIVATE gltf/without_cjson.c)
    return()
endif()
target_sources(rastrum_model PRIVATE
    gltf/accessor.c gltf/animation.c gltf/buffer.c gltf/gltf.c gltf/json.c gltf/material.c
    gltf/extensions.c gltf/material_fields.c gltf/texture.c
    gltf/morph.c gltf/pointer.c gltf/tags.c gltf/variants.c
    gltf/mesh.c gltf/node.c gltf/origin.c gltf/primitive.c)
target_link_libraries(rastrum_model PRIVATE cjson)

find_package(meshoptimizer QUIET)
if(meshoptimizer_FOUND)
    target_sources(rastrum_model PRIVATE gltf/meshopt.c)
    target_compile_definitions(rastrum_model PRIVATE RASTRUM_HAS_MESHOPT)
    target_link_libraries(rastrum_model PRIVATE meshoptimizer::meshoptimizer)
else()
    message(STATUS "rastrum: meshopt compression is off: meshoptimizer was not found")
    target_sources(rastrum_model PRIVATE gltf/without_meshopt.c)
endif()

if(RASTRUM_DRACO)
    find_package(draco QUIET)
    include(CheckLanguage)
    check_language(CXX)
endif()
if(RASTRUM_DRACO AND draco_FOUND AND CMAKE_CXX_COMPILER)
    enable_language(CXX)
    target_sources(rastrum_model PRIVATE gltf/draco.cpp)
    set_target_properties(rastrum_model PROPERTIES CXX_STANDARD 17)
    target_compile_definitions(rastrum_model PRIVATE RASTRUM_HAS_DRACO)
    # Loading the shared library would add a millisecond to every start of a program.
    if(TARGET draco::draco_static AND NOT BUILD_SHARED_LIBS)
        target_link_libraries(rastrum_model PRIVATE draco::draco_static)
    else()
        target_link_libraries(rastrum_model PRIVATE draco::draco)
    endif()
    # Programs in folders or projects without C++ are linked by the C compiler, which brings neither
    # the C++ library nor the C++ half of the sanitizers.
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(std)?c[+][+]$")
    list(REMOVE_DUPLICATES runtime)
    target_link_libraries(rastrum_model PRIVATE ${runtime})
    set_source_files_properties(gltf/draco.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-fno-rtti>)
else()
    message(STATUS "rastrum: Draco is off: it needs RASTRUM_DRACO, libdraco and a C++ compiler")
endif()
