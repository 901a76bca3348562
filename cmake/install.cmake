# The program, the libraries with their headers, the package for find_package(), and the archive.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/triptych)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/triptych)

# Installing must not change the program, since a run knows its build by the program's bytes.
set_target_properties(triptych PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS triptych)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/triptych)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/triptych)

foreach(layer backends algorithms harness)
  add_library(triptych::${layer} ALIAS triptych_${layer})
  set_target_properties(triptych_${layer} PROPERTIES EXPORT_NAME ${layer})
  install(TARGETS triptych_${layer} EXPORT triptych-targets INCLUDES DESTINATION ${headers})
  install(DIRECTORY ${layer} DESTINATION ${headers}
          FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN peers EXCLUDE
                         PATTERN python EXCLUDE)
endforeach()

install(EXPORT triptych-targets NAMESPACE triptych:: DESTINATION ${package})
configure_file(cmake/triptych-config.cmake.in triptych-config.cmake @ONLY)
write_basic_package_version_file(triptych-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/dependencies.cmake cmake/embed.cmake cmake/embedding.cmake
              ${PROJECT_BINARY_DIR}/triptych-config.cmake
              ${PROJECT_BINARY_DIR}/triptych-config-version.cmake
        DESTINATION ${package})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME triptych-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
