add_executable(troupe_list_routes list_routes.cpp)
target_link_libraries(troupe_list_routes PRIVATE troupe_http_api)

# Its bounds on CPU time and memory mean nothing in a build that is many times slower, or has another allocator.
if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  return()
endif()
add_test(NAME growth COMMAND Python3::Interpreter -B -m unittest discover -s growth -t .
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
set_tests_properties(growth PROPERTIES TIMEOUT 600
  ENVIRONMENT "TROUPE_BINARY=$<TARGET_FILE:troupe>;TROUPE_LIST_ROUTES=$<TARGET_FILE:troupe_list_routes>")
