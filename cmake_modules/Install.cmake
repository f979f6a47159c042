# Installs the program and its CMake package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/hlo2cpp)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/hlo2cppConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(TARGETS hlo2cpp EXPORT hlo2cppTargets)
install(EXPORT hlo2cppTargets NAMESPACE hlo2cpp:: DESTINATION ${package_folder})
install(FILES
  ${CMAKE_CURRENT_LIST_DIR}/AddHloLibrary.cmake
  ${CMAKE_CURRENT_LIST_DIR}/hlo2cppConfig.cmake
  ${PROJECT_BINARY_DIR}/hlo2cppConfigVersion.cmake
  DESTINATION ${package_folder})
