# Compiler and linker settings that hold for every target.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Scores must round as Java's do, so a multiply and an add are never fused.
add_compile_options(-ffp-contract=off)
# The baseline has POPCNT; wider instructions are chosen at run time.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-march=x86-64-v2)
  # GCC would clear and copy a window of documents with `rep`, which takes several times as long as the library.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-mstringop-strategy=libcall>)
endif()
add_compile_definitions(TROUPE_VERSION="${PROJECT_VERSION}" MSGPACK_NO_BOOST)

add_library(troupe_warnings INTERFACE)
# Designated initializers leave fields at their defaults on purpose. A unity build makes GCC take every source for a
# header (subobject-linkage). The other three are guesses of GCC 12's optimiser, which are wrong about std::string and
# std::variant (GCC bugs 105329 and 80635).
target_compile_options(troupe_warnings INTERFACE -Wall -Wextra -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:Clang>:-Werror=thread-safety>
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage -Wno-restrict -Wno-maybe-uninitialized -Wno-dangling-pointer>)
