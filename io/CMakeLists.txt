add_subdirectory(image)
add_subdirectory(model)
add_subdirectory(window)
