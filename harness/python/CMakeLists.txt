# The package `triptych`. It is put together under python/ in the build folder, where the tests
# import it from, and installed as the component `python`, which is all that a wheel holds.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The package needs Python 3.10 or later, with its headers. On Debian or "
                      "Ubuntu, install them with:\n  apt-get install python3-dev\n")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/triptych)

nanobind_add_module(triptych_python NB_SUPPRESS_WARNINGS)
triptych_add_sources(triptych_python binding)
triptych_compile_by_folder(triptych_python 1)
target_link_libraries(triptych_python PRIVATE triptych_harness)
# PyTorch and CuPy bring CUDA runtimes of their own, which must not meet ours.
target_link_options(triptych_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(triptych_python PROPERTIES OUTPUT_NAME _core
                      LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF)

nanobind_add_stub(triptych_python_stub MODULE _core OUTPUT ${package}/_core.pyi
                  PYTHON_PATH ${package} MARKER_FILE ${package}/py.typed DEPENDS triptych_python)
add_custom_command(
  OUTPUT ${package}/_functions.py
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${package} ${Python_EXECUTABLE}
          ${CMAKE_CURRENT_SOURCE_DIR}/write_functions.py ${package}/_functions.py
  DEPENDS triptych_python write_functions.py triptych/_options.py
  VERBATIM)
add_custom_target(triptych_package ALL DEPENDS ${package}/_functions.py)
add_dependencies(triptych_package triptych triptych_python_stub)

file(GLOB sources CONFIGURE_DEPENDS triptych/*.py)
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/triptych ${package}/bin/triptych SYMBOLIC)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS triptych DESTINATION triptych/bin ${in_wheel})
install(TARGETS triptych_python DESTINATION triptych ${in_wheel})
install(FILES ${sources} ${package}/_core.pyi ${package}/_functions.py ${package}/py.typed
        DESTINATION triptych ${in_wheel})
