rastrum_public_headers(rastrum_core include)
add_subdirectory(graph)
add_subdirectory(photo)
add_subdirectory(render)
