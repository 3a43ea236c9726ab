# Unlike the other tests, a simulation spends much of its time in its own code.
add_compile_options(-O1)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|seeds_test)\\.cpp$")
add_library(troupe_simulation STATIC ${sources})
set_target_properties(troupe_simulation PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(troupe_simulation PUBLIC troupe_test_support troupe_actors_shards)

add_executable(troupe_simulate main.cpp)
target_link_libraries(troupe_simulate PRIVATE troupe_simulation CLI11::CLI11)

add_executable(simulation_test seeds_test.cpp)
target_link_libraries(simulation_test PRIVATE troupe_simulation)
add_test(NAME simulation_test COMMAND simulation_test --gtest_brief=1)
