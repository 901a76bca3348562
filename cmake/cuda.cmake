# Enables CUDA if a toolkit here can compile the project, and sets TRIPTYCH_HAS_CUDA.
# Otherwise it leaves the reason in no-cuda.txt in the build folder, for ./run to pass on.

# Sets `reason` to why `nvcc` is of no use, or to nothing.
function(triptych_try_nvcc nvcc reason)
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/probe.cu)
  file(WRITE ${probe} "#include <span>\n__global__ void kernel() {}\n")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host_compiler -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  elseif(DEFINED ENV{CUDAHOSTCXX})
    set(host_compiler -ccbin $ENV{CUDAHOSTCXX})
  endif()
  execute_process(COMMAND ${nvcc} ${host_compiler} -std=c++20 -c ${probe} -o ${probe}.o
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE complaint)
  if(failed)
    set(${reason} "${nvcc} cannot compile C++20 here (it takes CUDA 12 or later):\n${complaint}"
        PARENT_SCOPE)
  endif()
endfunction()

# Those of the GPUs that are present, or else every major one that this toolkit knows.
function(triptych_choose_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listed ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${listed}")
  string(REPLACE "." "" present "${present}")
  list(REMOVE_DUPLICATES present)
  foreach(architecture IN LISTS present)
    if(NOT known MATCHES "sm_${architecture}\n")
      message(WARNING "This CUDA toolkit does not know the GPU's sm_${architecture}.")
      set(present "")
    endif()
  endforeach()
  if(NOT present)
    set(present all-major)
  endif()
  set(${result} ${present} PARENT_SCOPE)
endfunction()

set(no_cuda_reason "")
if(CMAKE_CUDA_COMPILER)
  set(nvcc ${CMAKE_CUDA_COMPILER})
elseif(DEFINED ENV{CUDACXX})
  set(nvcc $ENV{CUDACXX})
else()
  find_program(nvcc nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda
               PATH_SUFFIXES bin NO_CACHE)
endif()

if(NOT TRIPTYCH_CUDA)
  set(no_cuda_reason "The build was configured with TRIPTYCH_CUDA=OFF.")
elseif(NOT nvcc)
  set(no_cuda_reason "No nvcc was found on the PATH, in CUDA_HOME or in /usr/local/cuda.")
else()
  triptych_try_nvcc(${nvcc} no_cuda_reason)
endif()

if(no_cuda_reason)
  set(TRIPTYCH_HAS_CUDA OFF)
  message(STATUS "Building without CUDA. ${no_cuda_reason}")
  file(WRITE ${PROJECT_BINARY_DIR}/no-cuda.txt "${no_cuda_reason}\n")
  return()
endif()

set(TRIPTYCH_HAS_CUDA ON)
file(REMOVE ${PROJECT_BINARY_DIR}/no-cuda.txt)
set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "The CUDA compiler")
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  triptych_choose_architectures(CMAKE_CUDA_ARCHITECTURES)
endif()
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake knows this only from 3.25.2 on.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall;--extended-lambda>")
message(STATUS "Building CUDA for: ${CMAKE_CUDA_ARCHITECTURES}")
