# AddressSanitizer and UBSan for all targets, and the fuzzer.
if(TRIPTYCH_HAS_CUDA OR NOT TRIPTYCH_TESTS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "TRIPTYCH_SANITIZE takes Clang and the tests, and no CUDA")
endif()

add_executable(triptych_fuzz tests/fuzz/readers.cpp)
target_link_libraries(triptych_fuzz PRIVATE triptych_harness)
target_link_options(triptych_fuzz PRIVATE -fsanitize=fuzzer)
set(fuzzed -O1 -fsanitize=fuzzer-no-link
           -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/uncounted.txt)
foreach(folder formats studies system tables)
  triptych_unit_options(triptych_harness ${folder} "${fuzzed}")
endforeach()

# All the others inherit these. Checked loops cannot be vectorised, and GCC 12's library uses what
# it has itself deprecated.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(triptych_backends PUBLIC ${sanitizers})
target_compile_options(triptych_backends PUBLIC ${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS
                       -Wno-pass-failed -Wno-deprecated-declarations)

# Or ccache would see a new precompiled header in every build.
target_compile_options(triptych_backends PUBLIC "SHELL:-Xclang -fno-pch-timestamp")

# To build sooner, only what is hot is optimised.
target_compile_options(triptych_backends PRIVATE -O1)
target_compile_options(triptych_algorithms PRIVATE -O1)
