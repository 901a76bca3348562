# What keeps the build short. A source file takes longer to parse the standard library's headers,
# and to instantiate its containers, than to compile its own code.

# Compiles the C++ files in and below each folder at that depth as one unit, so their private names
# must differ. Timed CPU code stays apart, since a unit's size changes what the compiler inlines.
function(triptych_compile_by_folder target depth)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^[^/].*\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(^|/)(cpu|portable)/")
  foreach(source IN LISTS sources)
    string(REGEX MATCHALL "[^/]+/" folders ${source})
    set(group common)
    if(folders)
      list(SUBLIST folders 0 ${depth} folders)
      string(REGEX REPLACE "[/;]" "" group "${folders}")
    endif()
    set_source_files_properties(${folder}/${source} TARGET_DIRECTORY ${target}
                                PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Gives one of those units further compiler options. GCC can crash on precompiled headers that were
# made with others, so it does without.
function(triptych_unit_options target group options)
  get_target_property(folder ${target} BINARY_DIR)
  set_source_files_properties(${folder}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
                              TARGET_DIRECTORY ${target}
                              PROPERTIES COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Parses the common headers once for the target, with any further ones that are named.
function(triptych_precompile target)
  file(STRINGS ${PROJECT_SOURCE_DIR}/cmake/common_headers.hpp headers REGEX "^#include")
  list(TRANSFORM headers REPLACE "#include " "")
  foreach(header IN LISTS headers ARGN)
    string(REPLACE ">" "$<ANGLE-R>" header ${header})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${header}>")
  endforeach()
endfunction()
