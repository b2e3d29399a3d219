# Installs what builds a user's shaders: rastrum-shader, and rastrum-cc for builds without CMake.
# It follows RastrumInstall.cmake.

install(FILES cmake/RastrumGlsl.cmake DESTINATION ${package_folder})
if(TARGET rastrum-shader)
    install(TARGETS rastrum-shader)
    file(RELATIVE_PATH programs ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/rastrum ${CMAKE_INSTALL_FULL_BINDIR})
    file(CONFIGURE OUTPUT ${generated}/rastrum-translator.cmake @ONLY CONTENT
         "set(installed \${CMAKE_CURRENT_LIST_DIR}/@programs@/rastrum-shader@CMAKE_EXECUTABLE_SUFFIX@)\n")
    install(FILES ${generated}/rastrum-translator.cmake DESTINATION ${package_folder})
endif()

function(rastrum_install_compiler_script)
    _rastrum_lane_builds()
    list(LENGTH widths variant_count)
    set(builds "")
    foreach(width IN LISTS widths)
        string(GENEX_STRIP "${flags_${width}}" flags)
        list(JOIN flags " " flags)
        string(APPEND builds "${width} ${flags} -DRST_VARIANT_COUNT=${variant_count}\n")
    endforeach()
    string(STRIP "${builds}" builds)
    file(RELATIVE_PATH include_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(cmake/rastrum-cc.in ${generated}/rastrum-cc @ONLY)
    install(PROGRAMS ${generated}/rastrum-cc TYPE BIN)
endfunction()

if(NOT MSVC)
    rastrum_install_compiler_script()
endif()
