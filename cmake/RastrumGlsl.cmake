# Finds or builds rastrum-shader, and runs it for rastrum_add_shaders. This file is installed with the
# package.

set(RASTRUM_SHADER_PROGRAM "" CACHE FILEPATH
    "A rastrum-shader of this version that runs here. Default: it is found or built")

# Builds the program in a tree of its own, for this machine, and apart from the project's flags.
function(_rastrum_build_translator source result)
    set(tree ${CMAKE_BINARY_DIR}/rastrum-shader-host)
    set(environment --unset=CMAKE_TOOLCHAIN_FILE --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS)
    set(options -DCMAKE_BUILD_TYPE=Release -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=${tree}/bin
                -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM})
    set(prefixes "")
    if(CMAKE_CROSSCOMPILING)
        list(APPEND environment --unset=CC --unset=CXX --unset=PKG_CONFIG_LIBDIR
                                --unset=PKG_CONFIG_PATH --unset=PKG_CONFIG_SYSROOT_DIR)
    else()
        list(APPEND options -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER})
        set(prefixes "${CMAKE_PREFIX_PATH}")
    endif()
    execute_process(
        COMMAND ${CMAKE_COMMAND} -E env ${environment} ${CMAKE_COMMAND} -S ${source} -B ${tree}
                -G ${CMAKE_GENERATOR} ${options} "-DCMAKE_PREFIX_PATH=${prefixes}"
        RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    file(WRITE ${tree}/configure.log "${log}")
    set(${result} "" PARENT_SCOPE)
    if(failed)
        return()
    endif()
    set(program ${tree}/bin/rastrum-shader)
    if(CMAKE_HOST_WIN32)
        string(APPEND program .exe)
    endif()
    add_custom_target(rastrum_shader_host
        COMMAND ${CMAKE_COMMAND} -E env ${environment} ${CMAKE_COMMAND} --build ${tree} --config Release
        BYPRODUCTS ${program} COMMENT "Building rastrum-shader for this machine" VERBATIM)
    set(${result} ${program} PARENT_SCOPE)
endfunction()

# rastrum_find_glsl(<variable>)
#
# Sets the variable to the program or target that translates GLSL, or to nothing if there is none.
function(rastrum_find_glsl result)
    get_property(program GLOBAL PROPERTY RASTRUM_TRANSLATOR)
    get_property(searched GLOBAL PROPERTY RASTRUM_TRANSLATOR SET)
    set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../shader_compiler)
    set(installed "")
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rastrum-translator.cmake OPTIONAL)
    if(RASTRUM_SHADER_PROGRAM)
        set(program ${RASTRUM_SHADER_PROGRAM})
    elseif(TARGET rastrum-shader AND NOT CMAKE_CROSSCOMPILING)
        set(program rastrum-shader)
    elseif(searched OR (PROJECT_NAME STREQUAL "rastrum" AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING))
        # This configuration has looked for glslang already.
    elseif(EXISTS ${source}/CMakeLists.txt)
        _rastrum_build_translator(${source} program)
    elseif(EXISTS "${installed}" AND NOT CMAKE_CROSSCOMPILING)
        set(program ${installed})
    else()
        unset(program)
        find_program(program rastrum-shader PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
    endif()
    if(NOT program)
        set(program "")
    endif()
    set_property(GLOBAL PROPERTY RASTRUM_TRANSLATOR "${program}")
    set(${result} "${program}" PARENT_SCOPE)
endfunction()

# Adds the step that writes <folder>/<name>.c and .h, which comes before all of the target's others.
function(_rastrum_translate target folder name)
    rastrum_find_glsl(program)
    if(NOT program)
        list(JOIN ARGN " and " files)
        message(FATAL_ERROR
            "rastrum_add_shaders: GLSL needs the program rastrum-shader, which is built only where "
            "glslang and SPIRV-Tools are found (on Debian: apt install g++ glslang-dev spirv-tools "
            "spirv-headers). Install them and build rastrum again, or set RASTRUM_SHADER_PROGRAM to "
            "a copy that runs on this machine. It was asked for by ${files}")
    endif()
    string(MAKE_C_IDENTIFIER ${target}_glsl_${name} step)
    if(TARGET ${step})
        message(FATAL_ERROR "rastrum_add_shaders: ${target} has two GLSL shaders named ${name}")
    endif()
    add_custom_command(OUTPUT ${folder}/${name}.c ${folder}/${name}.h
        COMMAND ${program} ${ARGN} -o ${folder} DEPENDS ${program} ${ARGN}
        COMMENT "Translating the shader ${name}" VERBATIM)
    add_custom_target(${step} DEPENDS ${folder}/${name}.c ${folder}/${name}.h)
    if(TARGET rastrum_shader_host)
        add_dependencies(${step} rastrum_shader_host)
    endif()
    add_dependencies(${target} ${step})
endfunction()

# Translates each fragment shader with the vertex shader of its name. Failing that it takes the last
# one before it that has no such partner, if any. Lists the C files.
function(_rastrum_add_glsl target folder result)
    set(vertex_pattern "[.](vert|vs)$")
    set(fragment_names "")
    set(unused "")
    foreach(source IN LISTS ARGN)
        get_filename_component(name ${source} NAME_WLE)
        if(source MATCHES ${vertex_pattern})
            set(vertex_of_${name} ${source})
            list(APPEND unused ${source})
        else()
            list(APPEND fragment_names ${name})
        endif()
    endforeach()

    set(shared "")
    set(written "")
    foreach(source IN LISTS ARGN)
        get_filename_component(name ${source} NAME_WLE)
        if(NOT source MATCHES ${vertex_pattern})
            set(vertex ${shared})
            if(DEFINED vertex_of_${name})
                set(vertex ${vertex_of_${name}})
            endif()
            list(REMOVE_ITEM unused "${vertex}")
            _rastrum_translate(${target} ${folder} ${name} ${vertex} ${source})
            list(APPEND written ${folder}/${name}.c)
        elseif(NOT name IN_LIST fragment_names)
            set(shared ${source})
        endif()
    endforeach()
    if(unused)
        message(FATAL_ERROR "rastrum_add_shaders: no fragment shader goes with ${unused}")
    endif()
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
    set(${result} ${written} PARENT_SCOPE)
endfunction()
