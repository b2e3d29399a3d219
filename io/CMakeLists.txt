add_subdirectory(image)
add_subdirectory(font)
add_subdirectory(model)
add_subdirectory(window)
