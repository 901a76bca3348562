add_library(triptych_algorithms STATIC)
triptych_add_sources(triptych_algorithms .)
target_link_libraries(triptych_algorithms PUBLIC triptych_backends)

triptych_list_algorithms(triptych_algorithms
  raycast
  fdk
  sart
  hologram
  align
  increment
)
