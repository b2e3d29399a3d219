# rastrum_add_shaders(<target> <source>...)
#
# Compiles each source once per instruction set and adds the results to the target. The sources
# need no other mention in the target. See <rastrum/shader.h>.
function(rastrum_add_shaders target)
    # These come after the host's flags, and in this order, or Clang 14 warns.
    set(exact -ffp-contract=off -fno-fast-math -fno-math-errno -fno-strict-aliasing)
    set(widths 4)
    if(EMSCRIPTEN OR CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
        # Clang 14's straight-line vectoriser changes results on this target.
        list(APPEND exact -msimd128 -fno-slp-vectorize)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$"
           AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
        list(APPEND widths 8 16)
        set(flags_8 -mavx2 -mbmi -mbmi2 -mpopcnt)
        set(flags_16 ${flags_8} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
        if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
            # GCC does not align wide stack slots on Windows.
            list(APPEND exact -Wa,-muse-unaligned-vector-move)
        endif()
    endif()
    list(LENGTH widths variant_count)

    foreach(source IN LISTS ARGN)
        get_filename_component(path ${source} ABSOLUTE)
        get_filename_component(name ${source} NAME_WE)
        file(RELATIVE_PATH relative ${CMAKE_SOURCE_DIR} ${path})
        string(MD5 hash ${relative})
        string(SUBSTRING ${hash} 0 6 hash)
        foreach(width IN LISTS widths)
            set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${target}_lanes/${name}_${hash}_x${width}.c)
            file(CONFIGURE OUTPUT ${wrapper} @ONLY CONTENT
                 "#define RST_LANES @width@\n#define RST_VARIANT_COUNT @variant_count@\n#include \"@path@\"\n")
            target_sources(${target} PRIVATE ${wrapper})
            set(flags ${flags_${width}} ${exact})
            set_source_files_properties(${wrapper} TARGET_DIRECTORY ${target} PROPERTIES
                COMPILE_OPTIONS "${flags}" SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
        endforeach()
    endforeach()
endfunction()
