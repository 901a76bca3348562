# A script that writes build_info.cpp at every build, and touches it only if it has changed.

execute_process(COMMAND git -C ${ROOT} describe --always --dirty --abbrev=10
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(CONFIGURE OUTPUT build_info.cpp CONTENT [[
#include "harness/results/build_info.hpp"
triptych::BuildInfo triptych::build_info() { return {"@VERSION@", "@commit@", "@CXX@", "@CUDA@"}; }
]] @ONLY)
