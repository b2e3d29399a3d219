add_library(pbr_test_support STATIC card.c specification.c)
rastrum_configure_target(pbr_test_support)
target_include_directories(pbr_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(pbr_test_support PUBLIC scene_test_support)

foreach(topic base environment glass layers small tone)
    rastrum_add_test(pbr-${topic} SOURCES ${topic}.c LIBRARIES pbr_test_support)
endforeach()
