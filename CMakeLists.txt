cmake_minimum_required(VERSION 3.25)
project(troupe VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

option(TROUPE_TESTS "Build the tests" ON)
option(TROUPE_MIMALLOC "Allocate with mimalloc (turn off for sanitizers)" ON)

include(Toolchain)
include(Dependencies)
include(Layers)
include(ConsoleAssets)

# Each layer sees only those above it.
troupe_layer(base
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE Boost::context absl::time absl::strings ICU::uc ICU::i18n PkgConfig::xxhash)
troupe_layer(index
  PUBLIC troupe_base absl::flat_hash_map absl::flat_hash_set absl::strings PkgConfig::re2 ICU::uc ICU::i18n
  PRIVATE hwy::hwy simdjson::simdjson PkgConfig::lz4 PkgConfig::xxhash Stemmer spdlog::spdlog)
troupe_layer(search PUBLIC troupe_index PRIVATE hwy::hwy absl::time OpenSSL::Crypto)
troupe_layer(actors PUBLIC troupe_search CAF::core spdlog::spdlog PRIVATE CAF::io CURL::libcurl OpenSSL::SSL)
troupe_layer(http PUBLIC troupe_actors PRIVATE OpenSSL::SSL ZLIB::ZLIB simdjson::simdjson absl::time)
troupe_console_assets(troupe_http)

troupe_sources(cli_sources cli)
add_executable(troupe ${cli_sources})
set_target_properties(troupe PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(troupe PRIVATE troupe_http CLI11::CLI11 Csv OpenSSL::Crypto ZLIB::ZLIB troupe_warnings)
if(TROUPE_MIMALLOC)
  target_link_libraries(troupe PRIVATE mimalloc)
endif()

include(Package)

add_subdirectory(bench)

if(TROUPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
