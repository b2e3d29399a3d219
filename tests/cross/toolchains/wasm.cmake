include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
# Node's own files, and a small stack whose overflow is noticed.
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-sNODERAWFS=1 -sSINGLE_FILE=1 -sEXIT_RUNTIME=1 -sTOTAL_STACK=512KB -sSTACK_OVERFLOW_CHECK=1 -sALLOW_MEMORY_GROWTH=1")
