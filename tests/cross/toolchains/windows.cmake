set(CMAKE_SYSTEM_NAME Windows)
# CMAKE_SYSTEM_PROCESSOR stays unset, as in many such files: AVX2 and AVX-512 must not depend on it.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
