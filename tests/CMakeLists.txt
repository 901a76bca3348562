find_package(GTest REQUIRED)
include(GoogleTest)

# The command line over variants that go wrong on purpose.
add_executable(triptych_faulty support/faults.cpp)
triptych_add_sources(triptych_faulty faulty)
target_link_options(triptych_faulty PRIVATE LINKER:--wrap=_ZNSt6chrono3_V212steady_clock3nowEv)
target_link_libraries(triptych_faulty PRIVATE triptych_harness)

# Stands in for the library through which NVIDIA's driver tells a GPU's clocks.
add_library(triptych_fake_nvml MODULE fake_nvml.cpp)
set_target_properties(triptych_fake_nvml PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(triptych_tests)
foreach(folder algorithms backends harness support)
  triptych_add_sources(triptych_tests ${folder})
endforeach()
target_link_libraries(triptych_tests PRIVATE triptych_harness GTest::gmock GTest::gtest_main)
target_compile_options(triptych_tests PRIVATE -O0)  # They build in half the time.
target_compile_definitions(triptych_tests PRIVATE TRIPTYCH_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(triptych_tests triptych triptych_faulty triptych_fake_nvml)
gtest_discover_tests(triptych_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)

if(NOT TRIPTYCH_SANITIZE)
  add_test(NAME Installed.ServesAnOutsideProject
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${PROJECT_BINARY_DIR})
  set_tests_properties(Installed.ServesAnOutsideProject PROPERTIES
                       ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} TIMEOUT 600)
endif()
