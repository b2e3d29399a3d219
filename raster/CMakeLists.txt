set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

rastrum_add_library(core error.c image.c memory.c)
rastrum_public_headers(rastrum_core include)
target_link_libraries(rastrum_core PUBLIC rastrum::math PRIVATE Threads::Threads)
