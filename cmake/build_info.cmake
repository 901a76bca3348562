# A script that writes build_info.cpp at every build, and touches it only if it has changed.

execute_process(COMMAND git -C ${ROOT} describe --always --dirty --abbrev=10
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)

file(GLOB_RECURSE sources ${ROOT}/algorithms/* ${ROOT}/backends/*)
list(FILTER sources INCLUDE REGEX "\\.(cpp|hpp|cu|cuh|glsl|comp|frag|vert)$")
set(kernels "${CXX} ${CUDA}")
foreach(source IN LISTS sources)
  file(SHA1 ${source} digest)
  string(SHA1 kernels "${kernels} ${digest}")
endforeach()
string(SUBSTRING ${kernels} 0 12 kernels)

file(CONFIGURE OUTPUT build_info.cpp CONTENT [[
#include "harness/results/build_info.hpp"
triptych::BuildInfo triptych::build_info() {
  return {"@VERSION@", "@commit@", "@CXX@", "@CUDA@", "@kernels@"};
}
]] @ONLY)
