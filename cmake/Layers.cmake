# Lists the sources below `folder`. In a unity build each subfolder compiles as one unit, so names in anonymous
# namespaces must be unique within a subfolder. Highway's `*_simd.cpp` files include themselves and stay apart.
function(troupe_sources out folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET relative PARENT_PATH parent)
    string(REPLACE "/" "_" group ${parent})
    if(NOT source MATCHES "_simd\\.cpp$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# One library for `folder`, on top of the layer before: actors/net becomes troupe_actors_net. The other arguments are the
# libraries that it adds.
function(troupe_layer folder)
  string(REPLACE "/" "_" target troupe_${folder})
  troupe_sources(sources ${folder})
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${layer_below} ${ARGN} PRIVATE troupe_warnings)
  set(layer_below ${target} PARENT_SCOPE)
endfunction()
