# The functions that rastrum offers to other projects. This file is installed with the package.

include(CheckSourceCompiles)
include(${CMAKE_CURRENT_LIST_DIR}/RastrumGlsl.cmake)

# The compiler is asked, since a toolchain file need not set CMAKE_SYSTEM_PROCESSOR. A build for
# several architectures at once gets FALSE.
function(_rastrum_targets_x86_64 result)
    set(language CXX)
    if(CMAKE_C_COMPILER_LOADED)
        set(language C)
    endif()
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_REQUIRED_FLAGS -w)
    set(CMAKE_REQUIRED_LIBRARIES "")
    set(CMAKE_REQUIRED_LINK_OPTIONS "")
    check_source_compiles(${language}
        "#if !defined(__x86_64__) || defined(__ILP32__)\n#error\n#endif\nextern int x86_64;"
        RASTRUM_TARGETS_X86_64)
    set(${result} ${RASTRUM_TARGETS_X86_64} PARENT_SCOPE)
endfunction()

# Rewrites a list of GCC's flags for the compiler in use: clang-cl takes them behind a prefix.
function(_rastrum_spell list)
    if(MSVC)
        list(TRANSFORM ${list} PREPEND /clang: REGEX "^-")
        set(${list} ${${list}} PARENT_SCOPE)
    endif()
endfunction()

function(_rastrum_exact_flags result)
    # In this order, or Clang 14 warns.
    set(flags -ffp-contract=off -fno-fast-math -fno-math-errno)
    _rastrum_targets_x86_64(x86_64)
    if(x86_64)
        # GCC 12's vectoriser fuses multiplications with alternating sums despite -ffp-contract=off,
        # if a -march gives it the instructions.
        list(APPEND flags -mno-fma -mno-fma4 -mno-avx512f)
    elseif(EMSCRIPTEN OR CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
        # Both of Clang 14's vectorisers change results on this target.
        list(APPEND flags -msimd128 -fno-slp-vectorize -fno-vectorize)
    endif()
    _rastrum_spell(flags)
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Those, and what code that computes pixels needs besides. Link-time optimisation would inline it into
# functions with the host's flags, and a host that sets no build type still wants it optimised.
# In Clang, an -O undoes an earlier -fno-vectorize, so it comes first.
function(_rastrum_pixel_flags result)
    _rastrum_exact_flags(flags)
    if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
        list(PREPEND flags $<$<CONFIG:>:-O2>)
    endif()
    set(${result} ${flags} -fno-lto PARENT_SCOPE)
endfunction()

# rastrum_exact_floats(<target>)
#
# Makes the target's own arithmetic give the same bits everywhere, whatever flags came before.
function(rastrum_exact_floats target)
    if("MSVC" IN_LIST CMAKE_C_COMPILER_ID OR "MSVC" IN_LIST CMAKE_CXX_COMPILER_ID)
        set(flags /fp:strict)
    else()
        _rastrum_exact_flags(flags)
    endif()
    target_compile_options(${target} PRIVATE ${flags})
endfunction()

# Sets `widths` to the numbers of lanes that shaders are built for, and `flags_<width>` for each.
function(_rastrum_lane_builds)
    _rastrum_pixel_flags(common)
    set(flags_4 ${common} -fno-strict-aliasing)
    set(widths 4)
    _rastrum_targets_x86_64(x86_64)
    if(x86_64)
        if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
            # GCC does not align wide stack slots on Windows.
            list(APPEND flags_4 -Wa,-muse-unaligned-vector-move)
        endif()
        list(APPEND widths 8 16)
        set(flags_8 ${flags_4} -mavx2 -mbmi -mbmi2 -mpopcnt)
        set(flags_16 ${flags_8} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    endif()
    set(widths ${widths} PARENT_SCOPE)
    foreach(width IN LISTS widths)
        _rastrum_spell(flags_${width})
        set(flags_${width} ${flags_${width}} PARENT_SCOPE)
    endforeach()
endfunction()

# Adds a file named <stem>_x<width>.c for each width, which includes the source.
function(_rastrum_wrap target path stem)
    _rastrum_lane_builds()
    list(LENGTH widths variant_count)
    foreach(width IN LISTS widths)
        set(wrapper ${stem}_x${width}.c)
        file(CONFIGURE OUTPUT ${wrapper} @ONLY CONTENT
             "#define RST_LANES @width@\n#define RST_VARIANT_COUNT @variant_count@\n#include \"@path@\"\n")
        target_sources(${target} PRIVATE ${wrapper})
        set_source_files_properties(${wrapper} TARGET_DIRECTORY ${target} PROPERTIES
            COMPILE_OPTIONS "${flags_${width}}" SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
    endforeach()
endfunction()

# rastrum_add_shaders(<target> <source>...)
#
# Compiles each source once per instruction set and adds the results to the target. The sources
# need no other mention in the target. They are C (see <rastrum/shader.h>) or GLSL: NAME.frag, with
# or without a vertex shader, puts NAME.h on the target's include path.
function(rastrum_add_shaders target)
    if(NOT CMAKE_C_COMPILER_LOADED)
        message(FATAL_ERROR "rastrum_add_shaders: shaders, GLSL too, are compiled as C: "
                            "write project(${PROJECT_NAME} C CXX), or enable_language(C)")
    endif()
    set(glsl "")
    foreach(source IN LISTS ARGN)
        get_filename_component(path ${source} ABSOLUTE)
        if(source MATCHES "[.](vert|vs|frag|fs)$")
            list(APPEND glsl ${path})
            continue()
        elseif(source MATCHES "[.](glsl|geom|comp|tesc|tese)$")
            message(FATAL_ERROR "rastrum_add_shaders: ${source}: GLSL goes in a .vert or a .frag file")
        endif()
        get_filename_component(name ${source} NAME_WE)
        file(RELATIVE_PATH relative ${CMAKE_SOURCE_DIR} ${path})
        string(MD5 hash ${relative})
        string(SUBSTRING ${hash} 0 6 hash)
        _rastrum_wrap(${target} ${path} ${CMAKE_CURRENT_BINARY_DIR}/${target}_lanes/${name}_${hash})
    endforeach()
    if(glsl)
        set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_glsl)
        _rastrum_add_glsl(${target} ${folder} written ${glsl})
        foreach(path IN LISTS written)
            get_filename_component(name ${path} NAME_WLE)
            _rastrum_wrap(${target} ${path} ${folder}/lanes/${name})
        endforeach()
    endif()
endfunction()
