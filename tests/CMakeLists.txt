find_package(GTest REQUIRED)
include(GoogleTest)

# Test code itself need not be fast, and optimising it would double the build.
add_compile_options(-O0)

add_library(test_support STATIC)
stegpool_sources(test_support ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PRIVATE STEGPOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC stegpool_image GTest::gmock GTest::gtest JPEG::JPEG)

foreach(module IN LISTS STEGPOOL_MODULES)
  file(GLOB tests CONFIGURE_DEPENDS ${module}/*.cpp)
  if(tests)
    add_executable(${module}_test ${tests})
    target_link_libraries(${module}_test PRIVATE stegpool_${module} test_support GTest::gtest_main)
    gtest_discover_tests(${module}_test TEST_PREFIX ${module}. DISCOVERY_MODE PRE_TEST
                         NO_PRETTY_VALUES)
  endif()
endforeach()

# The oracle for our own SVM solver.
find_library(LIBLINEAR linear REQUIRED)
target_link_libraries(learn_test PRIVATE ${LIBLINEAR})
