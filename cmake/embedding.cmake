# Builds text files into `target`, such as shaders. The arguments are patterns from the
# project's root, and embedded_file() finds each file by its path from there.
function(triptych_embed target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  if(NOT files)
    message(FATAL_ERROR "No file under ${PROJECT_SOURCE_DIR} matches ${ARGN}")
  endif()
  list(JOIN files "|" joined)
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp)
  string(MAKE_C_IDENTIFIER embed_files_of_${target} function)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${joined} -DOUTPUT=${output}
            -DFUNCTION=${function} -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  # Nothing calls the function, so the linker would leave it out of a static library.
  target_link_options(${target} INTERFACE LINKER:--undefined=${function})
endfunction()
