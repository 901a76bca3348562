# AddressSanitizer and UBSan for all targets, and the fuzzer.
if(TRIPTYCH_HAS_CUDA OR NOT TRIPTYCH_TESTS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "TRIPTYCH_SANITIZE takes Clang and the tests, and no CUDA")
endif()

add_executable(triptych_fuzz tests/fuzz/readers.cpp)
target_link_libraries(triptych_fuzz PRIVATE triptych_harness)
target_link_options(triptych_fuzz PRIVATE -fsanitize=fuzzer)
file(GLOB readers CONFIGURE_DEPENDS harness/io/*.cpp harness/studies/*.cpp)
set_source_files_properties(${readers} DIRECTORY harness PROPERTIES
                            COMPILE_OPTIONS "-O1;-fsanitize=fuzzer-no-link" SKIP_PRECOMPILE_HEADERS ON)

# All the others inherit these. Checked loops cannot be vectorised, and GCC 12's library uses what
# it has itself deprecated.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(triptych_backends PUBLIC ${sanitizers})
target_compile_options(triptych_backends PUBLIC ${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS
                       -Wno-pass-failed -Wno-deprecated-declarations)

# To build sooner, only what is hot is optimised, and the commonest headers are compiled once.
target_compile_options(triptych_backends PRIVATE -O1)
target_compile_options(triptych_algorithms PRIVATE -O1)
foreach(part backends algorithms harness tests)
  target_precompile_headers(triptych_${part} PRIVATE
    <algorithm> <chrono> <cmath> <complex> <filesystem> <functional> <map> <memory> <numeric>
    <optional> <span> <string> <variant> <vector> <fmt/format.h>)
endforeach()
target_precompile_headers(triptych_tests PRIVATE <gmock/gmock.h>)
