# What all of rastrum's own targets have in common.

function(rastrum_configure_target target)
    # Sources reuse the names of static functions, so they cannot be merged into one file.
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF UNITY_BUILD OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    # Inside another project, its -Werror and a newer compiler could turn these into failures.
    if(PROJECT_IS_TOP_LEVEL OR RASTRUM_WERROR)
        set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers)
        if(CMAKE_C_COMPILER_ID MATCHES "Clang")
            # An enum is how C names a whole constant; only C++ deprecates mixing it with floats.
            list(APPEND warnings -Wno-enum-float-conversion)
        endif()
        _rastrum_spell(warnings)
        target_compile_options(${target} PRIVATE ${warnings} $<$<BOOL:${RASTRUM_WERROR}>:-Werror>)
        if(MINGW)
            # Its isnan and isfinite draw this warning for every double.
            target_compile_options(${target} PRIVATE -Wno-float-conversion)
        endif()
    else()
        target_compile_options(${target} PRIVATE -w)
    endif()
    # A private header of another folder is included by its path from the top.
    target_include_directories(${target} PRIVATE ${rastrum_SOURCE_DIR})
    target_compile_definitions(${target} PRIVATE $<$<BOOL:${RASTRUM_ASSERTIONS}>:RSTI_ASSERTIONS>)
    if(WIN32)
        # Microsoft's headers call standard C unsafe, and define min and max.
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX WIN32_LEAN_AND_MEAN)
    endif()
    _rastrum_pixel_flags(flags)
    target_compile_options(${target} PRIVATE ${flags})
endfunction()

# Defines PkgConfig::<prefix> if pkg-config has the module. When cross-compiling, it often offers
# this machine's library instead of the target's, so the function must link too.
function(rastrum_find_module prefix module function)
    find_package(PkgConfig QUIET)
    set(${prefix}_FOUND FALSE PARENT_SCOPE)
    if(NOT PKG_CONFIG_FOUND)
        return()
    endif()
    pkg_check_modules(${prefix} QUIET ${module})
    if(${prefix}_FOUND AND CMAKE_CROSSCOMPILING)
        include(CheckFunctionExists)
        set(CMAKE_REQUIRED_QUIET ON)
        set(CMAKE_REQUIRED_LIBRARIES ${${prefix}_LINK_LIBRARIES})
        check_function_exists(${function} ${prefix}_LINKS)
        if(NOT ${prefix}_LINKS)
            return()
        endif()
    endif()
    pkg_check_modules(${prefix} QUIET IMPORTED_TARGET GLOBAL ${module})
    set(${prefix}_FOUND ${${prefix}_FOUND} PARENT_SCOPE)
endfunction()

# Adds the public headers in <folder>/rastrum to a library.
function(rastrum_public_headers target folder)
    get_filename_component(folder ${folder} ABSOLUTE)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
    set_property(GLOBAL APPEND PROPERTY RASTRUM_HEADER_FOLDERS ${folder}/rastrum)
endfunction()

# Defines rastrum_<component> and its alias rastrum::<component>.
function(rastrum_add_library component)
    set(target rastrum_${component})
    add_library(${target} ${ARGN})
    add_library(rastrum::${component} ALIAS ${target})
    set_property(GLOBAL APPEND PROPERTY RASTRUM_COMPONENTS ${component})
    rastrum_configure_target(${target})
    # Elsewhere static and shared objects are alike, so that a compiler cache serves both.
    set(exporting "")
    if(WIN32)
        set(exporting RST_BUILDING_DLL)
    endif()
    # Until 1.0, each minor version may change the binary interface.
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${component} POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL "${exporting}"
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    # Without this, GCC will not inline one exported function into another.
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT RASTRUM_INSTALL)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        # Hidden visibility alone would still export C++ templates and static dependencies.
        target_link_options(${target} PRIVATE
            LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    endif()
endfunction()

# rastrum_link_internals(<target> <component>...) links components whose rsti_ functions the target
# calls. A shared library exports none, so the target takes its own copy of the objects that define
# them. So those must hold no state; for a library, they must also neither define nor call an rst_
# function of their component.
function(rastrum_link_internals target)
    foreach(component IN LISTS ARGN)
        set(library rastrum_${component})
        target_link_libraries(${target} PRIVATE rastrum::${component})
        if(NOT BUILD_SHARED_LIBS)
            continue()
        elseif(NOT TARGET ${library}_internals)
            add_library(${library}_internals STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${library}>)
            set_target_properties(${library}_internals PROPERTIES LINKER_LANGUAGE C)
            add_dependencies(${library}_internals ${library})
            # Only these are known in every folder.
            get_target_property(needed ${library} LINK_LIBRARIES)
            list(FILTER needed INCLUDE REGEX "^(rastrum|PkgConfig)::")
            target_link_libraries(${library}_internals PRIVATE ${needed})
        endif()
        target_link_libraries(${target} PRIVATE ${library}_internals)
    endforeach()
endfunction()

# rastrum_add_program(<name> SOURCES <file>... LIBRARIES <target>...)
function(rastrum_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    rastrum_configure_target(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()

# rastrum_add_program_part(<name> <file>...) defines rastrum_<name>, which programs share.
function(rastrum_add_program_part name)
    add_library(rastrum_${name} STATIC ${ARGN})
    rastrum_configure_target(rastrum_${name})
    target_compile_definitions(rastrum_${name} PRIVATE _XOPEN_SOURCE=700)
    if(TARGET rastrum::image)
        rastrum_link_internals(rastrum_${name} image)
    endif()
endfunction()
