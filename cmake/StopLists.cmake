# Compiles the stop lists in Lucene's jar into `target` as string literals. No Java runs.
function(troupe_stop_lists target)
  find_file(TROUPE_ANALYZERS_JAR lucene-analyzers-common-8.7.0.jar PATHS /usr/share/java REQUIRED
    DOC "From Debian's liblucene8-java")
  set(folder ${PROJECT_BINARY_DIR}/stop_lists)
  file(ARCHIVE_EXTRACT INPUT ${TROUPE_ANALYZERS_JAR} DESTINATION ${folder} PATTERNS *stop*.txt)
  set(extracted ${folder}/org/apache/lucene/analysis)
  file(GLOB lists RELATIVE ${extracted} ${extracted}/*/*.txt)
  foreach(name IN LISTS lists)
    file(READ ${extracted}/${name} text)
    string(APPEND entries "{\"${name}\", R\"list(${text})list\"},\n")
  endforeach()

  # Replicas and the replay of a log analyse documents again, so every build must drop the same words.
  string(SHA256 digest "${entries}")
  if(NOT digest STREQUAL "4c24de6abb95ecd00c50b2e5f62c341f66f86e73f2dda8f8e8cec22eb76b8891")
    message(FATAL_ERROR "${TROUPE_ANALYZERS_JAR} does not hold the stop lists that Debian 12 packages")
  endif()

  file(CONFIGURE OUTPUT stop_list_files.cpp @ONLY CONTENT [[
#include "index/analysis/stop_lists.hpp"

std::span<const troupe::StopListFile> troupe::stop_list_files() {
  static const StopListFile files[] = {@entries@};
  return files;
}
]])
  target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/stop_list_files.cpp)
endfunction()
