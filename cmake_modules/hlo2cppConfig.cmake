# Read by find_package(hlo2cpp). Defines the program hlo2cpp::hlo2cpp, and add_hlo_library().
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "hlo2cpp needs CMake 3.21 or later")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/hlo2cppTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddHloLibrary.cmake")
