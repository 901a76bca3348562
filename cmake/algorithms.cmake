# Adds the C++ and CUDA files in and below `folder` to `target`. Those in a folder named cuda are
# left out where there is no toolkit. For those in a folder named portable, see portable.hpp.
function(triptych_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       ${folder}/*.cpp ${folder}/*.cu)
  if(TRIPTYCH_HAS_CUDA)
    set(portable ${sources})
    list(FILTER portable INCLUDE REGEX "(^|/)portable/")
    # Without fused multiply-adds, the device rounds as the host does.
    set_source_files_properties(${portable} PROPERTIES LANGUAGE CUDA
                                COMPILE_OPTIONS "--fmad=false;-Xcompiler=-fopenmp")
  else()
    list(FILTER sources EXCLUDE REGEX "(^|/)cuda/")
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

# Generates all_algorithms() for `target`. Each name is a folder whose NAME.hpp declares
# triptych::NAME::algorithm().
function(triptych_list_algorithms target)
  foreach(name IN LISTS ARGN)
    string(APPEND includes "#include \"algorithms/${name}/${name}.hpp\"\n")
    string(APPEND calls "${name}::algorithm(), ")
  endforeach()
  file(CONFIGURE OUTPUT catalogue.cpp CONTENT [[
#include "algorithms/catalogue.hpp"
@includes@
std::vector<triptych::Algorithm> triptych::all_algorithms() { return {@calls@}; }
]] @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/catalogue.cpp)
endfunction()
