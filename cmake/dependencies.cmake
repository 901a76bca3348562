# What the libraries link. The installed package looks for these again.

# For a library with no package file, or with a broken one as Debian has for NIfTI.
function(triptych_import name header library)
  if(TARGET triptych::${name})
    return()
  endif()
  find_path(TRIPTYCH_${name}_HEADERS ${header} PATH_SUFFIXES ${name} REQUIRED)
  find_library(TRIPTYCH_${name}_LIBRARY ${library} REQUIRED)
  add_library(triptych::${name} UNKNOWN IMPORTED)
  set_target_properties(triptych::${name} PROPERTIES
    IMPORTED_LOCATION ${TRIPTYCH_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${TRIPTYCH_${name}_HEADERS})
endfunction()

triptych_import(fftw fftw3.h fftw3f)
triptych_import(nifti nifti2_io.h nifti2)
find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)
find_package(GLEW REQUIRED)
find_package(glfw3 REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
if(TRIPTYCH_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()
