find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Tests spend their time in the product's code; optimising their own would only slow the build.
add_compile_options(-O0)

troupe_sources(support_sources support)
add_library(troupe_test_support STATIC ${support_sources})
target_include_directories(troupe_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(troupe_test_support PUBLIC GTest::gtest_main GTest::gmock)
set_target_properties(troupe_test_support PROPERTIES UNITY_BUILD OFF)

# One program for each folder of tests: tests/index/codec becomes index_codec_test.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders simulation)
foreach(folder IN LISTS folders)
  string(REPLACE "/" "_" name ${folder}_test)
  # It links the layer that holds the folder of its name.
  string(REPLACE "/" "_" layer troupe_${folder})
  if(NOT TARGET ${layer})
    string(REGEX MATCH "^troupe_[^_]*" layer ${layer})
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name} PRIVATE troupe_test_support ${layer})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endforeach()
target_compile_definitions(http_api_test PRIVATE TROUPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

target_compile_definitions(search_script_test PRIVATE
  LIST_SCENARIO_SCRIPTS="cd '${CMAKE_CURRENT_SOURCE_DIR}/e2e' && '${Python3_EXECUTABLE}' -B -m reference._scripts")

add_subdirectory(growth)
add_subdirectory(simulation)

if(TROUPE_FUZZ)
  add_subdirectory(fuzz)
endif()

add_test(NAME structure COMMAND Python3::Interpreter -B -m unittest WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/structure)

# End-to-end tests start the real binary and talk to it over sockets. They fail if it stalls an event loop, which
# means nothing in a build that is many times slower.
set(stall_threshold $<IF:$<CONFIG:Release>,50ms,-1>)
file(GLOB scenarios CONFIGURE_DEPENDS e2e/test_*.py)
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  add_test(NAME e2e_${name} COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(e2e_${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "TROUPE_BINARY=$<TARGET_FILE:troupe>;TROUPE_NODE__STALL_THRESHOLD=${stall_threshold}")
endforeach()
