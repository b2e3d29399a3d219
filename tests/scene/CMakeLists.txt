add_library(scene_test_support STATIC jumble.c stage.c)
rastrum_configure_target(scene_test_support)
target_link_libraries(scene_test_support PUBLIC test_support rastrum::core)

foreach(topic nodes animation calibration changes editing lens levels many_lights occlusion photo rays renderer
              transparency shadows outputs invariance)
    rastrum_add_test(scene-${topic} SOURCES ${topic}.c LIBRARIES scene_test_support)
endforeach()
rastrum_link_internals(test-scene-many_lights core)
