add_library(triptych_backends STATIC)
triptych_add_sources(triptych_backends .)
target_compile_features(triptych_backends PUBLIC cxx_std_20)
target_include_directories(triptych_backends PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(triptych_backends PUBLIC
  TRIPTYCH_CUDA=$<IF:$<BOOL:${TRIPTYCH_HAS_CUDA}>,true,false> GLEW_NO_GLU)
target_link_libraries(triptych_backends
  PUBLIC fmt::fmt GLEW::GLEW glfw hwy::hwy OpenGL::OpenGL OpenMP::OpenMP_CXX
  PRIVATE OpenGL::EGL triptych::fftw ${CMAKE_DL_LIBS})
# Each instruction set compiles the SIMD code once more, and processors with SSE4 date from 2008.
target_compile_definitions(triptych_backends PUBLIC $<BUILD_INTERFACE:HWY_DISABLED_TARGETS=HWY_SSSE3>)
if(TRIPTYCH_HAS_CUDA)
  # The static runtime looks for the driver only when called, so the program starts without one.
  target_link_libraries(triptych_backends PUBLIC CUDA::cudart_static)
  # The toolkit's other libraries are opened when first needed, and are seldom on the loader's path.
  target_link_options(triptych_backends INTERFACE LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR})
  # The headers need both in any .cu file, such as an outside project's. Kernels that the host
  # shares use std::array, std::min and their like.
  target_compile_options(triptych_backends PUBLIC
    "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")
endif()

triptych_embed(triptych_backends backends/*.glsl backends/*.comp backends/*.vert)
