# Installs the program, its CMake package and its manual.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/hlo2cpp)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/hlo2cppConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(TARGETS hlo2cpp EXPORT hlo2cppTargets)
install(EXPORT hlo2cppTargets NAMESPACE hlo2cpp:: DESTINATION ${package_folder})
install(FILES
  ${CMAKE_CURRENT_LIST_DIR}/AddHloLibrary.cmake
  ${CMAKE_CURRENT_LIST_DIR}/UseHighway.cmake
  ${CMAKE_CURRENT_LIST_DIR}/hlo2cppConfig.cmake
  ${PROJECT_BINARY_DIR}/hlo2cppConfigVersion.cmake
  DESTINATION ${package_folder})
set(manual_folder ${CMAKE_INSTALL_DATADIR}/doc/hlo2cpp)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${manual_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual_folder})

set(HLO2CPP_BUNDLE_DIR "" CACHE PATH "More to install, laid out as in the prefix: see tools/wheel.sh")
mark_as_advanced(HLO2CPP_BUNDLE_DIR)
if(HLO2CPP_BUNDLE_DIR)
  install(DIRECTORY "${HLO2CPP_BUNDLE_DIR}/" DESTINATION .)
endif()
