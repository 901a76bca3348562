# Labels for `ctest -L` and `-LE`. CTest reads this once it has listed the tests. The sanitizers
# run those that have none of the five.
cmake_policy(VERSION 3.25)

# Gives `label` to the tests that match a pattern. One that matches none is out of date.
function(label_tests label)
  foreach(pattern IN LISTS ARGN)
    set(tests ${triptych_tests_TESTS})
    list(FILTER tests INCLUDE REGEX ${pattern})
    if(NOT tests AND NOT label STREQUAL cuda)
      message(FATAL_ERROR "No test matches ${pattern}, in tests/labels.cmake.")
    endif()
    set_tests_properties(${tests} PROPERTIES LABELS ${label})
  endforeach()
endfunction()

if(triptych_tests_TESTS)
  label_tests(cuda "[/_]cuda" "^Cuda(Copy|DirectUpload)[.]")
  label_tests(gl "[/_]gl(_|$)" "^OpenGl[.]" "^Window[.]" Glfw Shaders NextBackend)
  # These depend on how long a run takes, or on how much memory.
  label_tests(timing "^Tune[.]" "^Ceilings[.]" Killed)
  label_tests(memory OutOfMemory MemoryDoesNotGrow WorkerAlone)
  # Accuracy on large problems, and other programs.
  label_tests(slow "^(Examples|Gallery|Peers|RealScan|Registration|Filtering)[.]"
              "^(EverySolver|EveryCaster|EverySart)[.]" "^(Manual|Overview)[.]" ThePublishedRuns)
endif()
