# What all of rastrum's own targets have in common.

function(rastrum_configure_target target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    # The floating-point flags override a host's, which would change pixels.
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers
        $<$<BOOL:${RASTRUM_WERROR}>:-Werror>
        -ffp-contract=off -fno-fast-math -fno-math-errno)
endfunction()

# Adds the public headers in <folder>/rastrum to a library.
function(rastrum_public_headers target folder)
    get_filename_component(folder ${folder} ABSOLUTE)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()

# Defines rastrum_<component> and its alias rastrum::<component>.
function(rastrum_add_library component)
    add_library(rastrum_${component} ${ARGN})
    add_library(rastrum::${component} ALIAS rastrum_${component})
    rastrum_configure_target(rastrum_${component})
    set_target_properties(rastrum_${component} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# rastrum_add_program(<name> SOURCES <file>... LIBRARIES <target>...)
function(rastrum_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    rastrum_configure_target(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()
