add_library(triptych_harness STATIC program.cpp)
foreach(folder cases cli formats kernels live measure report results runner studies system tables
               tune worker)
  triptych_add_sources(triptych_harness ${folder})
endforeach()
target_compile_definitions(triptych_harness PUBLIC ZLIB_CONST)
target_include_directories(triptych_harness SYSTEM PRIVATE ${TRIPTYCH_gemmi_HEADERS})
target_link_libraries(triptych_harness
  PUBLIC triptych_algorithms nlohmann_json::nlohmann_json PNG::PNG TIFF::TIFF ZLIB::ZLIB
  PRIVATE benchmark::benchmark $<BUILD_INTERFACE:CLI11::CLI11> tomlplusplus::tomlplusplus
          triptych::muparser triptych::nifti triptych::xxhash ${CMAKE_DL_LIBS})
# Of the harness, only files, checks and searches are hot. The rest builds in two thirds of the time.
target_compile_options(triptych_harness PRIVATE $<$<CONFIG:Release>:-Og>)
foreach(folder formats kernels system tables tune)
  triptych_unit_options(triptych_harness ${folder} $<$<CONFIG:Release>:-O2>)
endforeach()
set_source_files_properties(formats/microscopy/cif/parser.cpp PROPERTIES
  COMPILE_OPTIONS "-std=c++17;$<$<CONFIG:Release>:-O2>"
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
triptych_embed(triptych_harness harness/live/*.glsl harness/live/*.frag harness/studies/*.toml
               results/published/*.csv plots/templates/* examples/blur/* examples/starters/*)

if(TRIPTYCH_HAS_CUDA)
  set(cuda_compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
endif()
add_custom_target(triptych_build_info
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          "-DCXX=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" "-DCUDA=${cuda_compiler}"
          -P ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake
  BYPRODUCTS build_info.cpp
  VERBATIM)
target_sources(triptych_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)

add_executable(triptych main.cpp)
target_link_libraries(triptych PRIVATE triptych_harness)
