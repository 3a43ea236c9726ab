add_executable(troupe-fuzz main.cpp files.cpp requests.cpp)
target_link_libraries(troupe-fuzz PRIVATE troupe_test_support troupe_http_api)
target_link_options(troupe-fuzz PRIVATE -fsanitize=fuzzer)
# Unlike other tests, these run often enough to repay it.
target_compile_options(troupe-fuzz PRIVATE -O1)
