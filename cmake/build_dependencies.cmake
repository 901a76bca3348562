# The headers that only the build needs, and one message for everything that is missing.
triptych_need(libcli11-dev CLI11)
triptych_need(libeigen3-dev Eigen3 3.4 NO_MODULE)

# gemmi's parser is all headers. Debian's takes PEGTL from another package, and does not ask for it.
find_path(TRIPTYCH_gemmi_HEADERS gemmi/cif.hpp)
find_path(TRIPTYCH_pegtl_HEADERS NAMES gemmi/third_party/tao/pegtl.hpp tao/pegtl.hpp)
if(NOT TRIPTYCH_gemmi_HEADERS OR NOT TRIPTYCH_pegtl_HEADERS)
  list(APPEND triptych_missing gemmi-dev tao-pegtl-dev)
endif()

if(triptych_missing)
  list(JOIN triptych_missing " " packages)
  message(FATAL_ERROR "Triptych needs libraries that are missing here, or too old. On Debian or "
                      "Ubuntu, install them with:\n  apt-get install ${packages}\n")
endif()
