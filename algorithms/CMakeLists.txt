add_library(triptych_algorithms STATIC)
triptych_add_sources(triptych_algorithms .)
target_link_libraries(triptych_algorithms PUBLIC triptych_backends
                                          PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
# Eigen's own threads would escape --threads.
set_source_files_properties(grappa/solve.cpp PROPERTIES COMPILE_DEFINITIONS EIGEN_DONT_PARALLELIZE)
# Neither changes a result. Without them, no loop with a square root or a choice is vectorised.
target_compile_options(triptych_algorithms PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
# A short loop is slower if it straddles two cache lines, so its time would depend on the linking.
target_compile_options(triptych_algorithms PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-falign-loops=32>")
# These divide and take roots as shaders do, to within two units in the last place.
if(TRIPTYCH_HAS_CUDA)
  set_source_files_properties(morphon/cuda/variants.cu motion/cuda/variants.cu
                              PROPERTIES COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false")
endif()
triptych_embed(triptych_algorithms algorithms/*.glsl algorithms/*.comp algorithms/*.frag)

triptych_list_algorithms(triptych_algorithms
  raycast
  fdk
  backproject
  sart
  hologram
  align
  morphon
  motion
  grappa
  increment
)
