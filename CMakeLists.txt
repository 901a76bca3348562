cmake_minimum_required(VERSION 3.25)
project(Triptych VERSION 0.1.0 LANGUAGES CXX)

option(TRIPTYCH_CUDA "Build the cuda backend if there is a toolkit for it" ON)
option(TRIPTYCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TRIPTYCH_WERROR "Treat warnings as errors" OFF)
option(TRIPTYCH_SANITIZE "Build with AddressSanitizer, UBSan and the fuzzer, by Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/compile_time.cmake)
include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)
include(cmake/algorithms.cmake)
include(cmake/embedding.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TRIPTYCH_WERROR})

# Designated initializers leave members to their defaults on purpose.
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  list(APPEND warnings -Wno-restrict)  # GCC 12 sees overlaps in std::string that are not there.
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")

add_subdirectory(backends)
add_subdirectory(algorithms)
add_subdirectory(harness)
foreach(layer backends algorithms harness)
  triptych_compile_by_folder(triptych_${layer} 1)
  triptych_precompile(triptych_${layer})
endforeach()
include(cmake/install.cmake)

if(TRIPTYCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TRIPTYCH_SANITIZE)
  include(cmake/sanitize.cmake)
endif()
