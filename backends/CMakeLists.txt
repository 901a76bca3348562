find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_FLOAT_LIBRARY fftw3f REQUIRED)
find_package(fmt REQUIRED)
find_package(GLEW REQUIRED)
find_package(glfw3 REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(triptych_backends STATIC)
triptych_add_sources(triptych_backends .)
target_compile_features(triptych_backends PUBLIC cxx_std_20)
target_include_directories(triptych_backends PUBLIC ${PROJECT_SOURCE_DIR}
                                             PRIVATE ${FFTW_INCLUDE_DIR})
target_compile_definitions(triptych_backends PUBLIC
  TRIPTYCH_CUDA=$<IF:$<BOOL:${TRIPTYCH_HAS_CUDA}>,true,false> GLEW_NO_GLU)
target_link_libraries(triptych_backends
  PUBLIC fmt::fmt GLEW::GLEW glfw hwy::hwy OpenGL::OpenGL OpenMP::OpenMP_CXX
  PRIVATE OpenGL::EGL ${FFTW_FLOAT_LIBRARY} ${CMAKE_DL_LIBS})
if(TRIPTYCH_HAS_CUDA)
  # The static runtime looks for the driver only when called, so the program starts without one.
  target_link_libraries(triptych_backends PUBLIC CUDA::cudart_static PRIVATE CUDA::cufft)
endif()

# The text files that are built into the program.
set(patterns backends/*.glsl backends/*.comp backends/*.vert
             algorithms/*.glsl algorithms/*.comp algorithms/*.frag
             harness/live/*.glsl harness/live/*.frag
             harness/studies/*.toml results/published/*.csv plots/templates/*)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(JOIN embedded "|" joined)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${joined} -DOUTPUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
target_sources(triptych_backends PRIVATE embedded.cpp)
