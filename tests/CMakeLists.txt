find_package(GTest REQUIRED)
include(GoogleTest)

# The command line over variants that go wrong on purpose.
add_executable(triptych_faulty support/brittle.cpp support/faults.cpp)
triptych_add_sources(triptych_faulty faulty)
target_link_options(triptych_faulty PRIVATE LINKER:--wrap=_ZNSt6chrono3_V212steady_clock3nowEv)
triptych_compile_by_folder(triptych_faulty 1)
target_compile_options(triptych_faulty PRIVATE -O0)
target_link_libraries(triptych_faulty PRIVATE triptych_harness)

# Stands in for the libraries through which NVIDIA's driver tells its GPUs and their clocks.
add_library(triptych_fake_driver MODULE fake_driver.cpp)
set_target_properties(triptych_fake_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                      CXX_VISIBILITY_PRESET default)

add_executable(triptych_tests)
foreach(folder algorithms backends harness support)
  triptych_add_sources(triptych_tests ${folder})
endforeach()
triptych_embed(triptych_tests tests/algorithms/*.comp)
target_link_libraries(triptych_tests PRIVATE triptych_harness GTest::gmock GTest::gtest_main)
target_compile_options(triptych_tests PRIVATE -O0)  # They build in half the time.
triptych_compile_by_folder(triptych_tests 2)
triptych_precompile(triptych_tests <gmock/gmock.h> <nlohmann/json.hpp>)
target_compile_definitions(triptych_tests PRIVATE TRIPTYCH_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(triptych_tests triptych triptych_faulty triptych_fake_driver)
gtest_discover_tests(triptych_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/labels.cmake)

if(NOT TRIPTYCH_SANITIZE)
  add_test(NAME Installed.ServesAnOutsideProject
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${PROJECT_BINARY_DIR})
  set_tests_properties(Installed.ServesAnOutsideProject PROPERTIES
                       ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} TIMEOUT 600)
endif()

if(TRIPTYCH_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB python_tests CONFIGURE_DEPENDS python/*_test.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND Python::Interpreter -B -m pytest -q -rs ${file})
    set_tests_properties(Python.${name} PROPERTIES LABELS python TIMEOUT 900
                         ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()
