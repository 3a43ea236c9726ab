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
include(KoreanDictionary)
include(StopLists)

# A layer includes only those that are listed before it. tests/structure reads this order, and holds the code to it.
troupe_layer(base
  PUBLIC fmt::fmt Threads::Threads absl::flat_hash_map absl::flat_hash_set
  PRIVATE Boost::context absl::time absl::strings ICU::uc ICU::i18n PkgConfig::xxhash)
troupe_layer(index
  PUBLIC absl::strings PkgConfig::re2 ICU::uc ICU::i18n
  PRIVATE hwy::hwy simdjson::simdjson PkgConfig::lz4 zstd::libzstd_static PkgConfig::xxhash Stemmer spdlog::spdlog)
troupe_korean_dictionary(troupe_index)
troupe_stop_lists(troupe_index)
troupe_layer(search PRIVATE hwy::hwy absl::time OpenSSL::Crypto)
troupe_layer(actors/runtime PUBLIC CAF::core spdlog::spdlog PRIVATE absl::symbolize absl::time)
troupe_layer(actors/net PRIVATE CAF::io CURL::libcurl OpenSSL::SSL)
troupe_layer(actors/cluster)
troupe_layer(actors/shards)
troupe_layer(actors/services/search)
troupe_layer(actors/services/stats)
troupe_layer(actors/services/allocation)
troupe_layer(actors/services/tasks)
troupe_layer(actors/services/inspection)
troupe_layer(actors/services/settings)
troupe_layer(actors/services/scripts)
troupe_layer(actors/services/indices)
troupe_layer(actors/services/ingest PRIVATE OpenSSL::Crypto)
troupe_layer(actors/services/documents)
troupe_layer(actors/services/rewrites)
troupe_layer(actors/services/snapshots)
troupe_layer(actors/services/transforms)
troupe_layer(actors/services/lifecycle)
troupe_layer(actors/services/rankings)
troupe_layer(actors/node)
troupe_layer(http/server PRIVATE OpenSSL::SSL ZLIB::ZLIB)
troupe_layer(http/api)
troupe_console_assets(troupe_http_api)

troupe_sources(cli_sources cli)
add_executable(troupe ${cli_sources})
set_target_properties(troupe PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(troupe PRIVATE troupe_http_api CLI11::CLI11 Csv OpenSSL::Crypto ZLIB::ZLIB troupe_warnings)
if(TROUPE_MIMALLOC)
  target_link_libraries(troupe PRIVATE mimalloc)
endif()

include(Package)

add_subdirectory(bench)

if(TROUPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
