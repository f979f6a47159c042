cmake_minimum_required(VERSION 3.21)
project(hlo2cpp VERSION 0.1.0 LANGUAGES C CXX) # LLVM's package needs C.

include(cmake_modules/AddHloLibrary.cmake)
if(NOT PROJECT_IS_TOP_LEVEL AND (HLO2CPP_EXECUTABLE OR CMAKE_CROSSCOMPILING))
  include(cmake_modules/ImportHostProgram.cmake)
  return()
endif()

option(HLO2CPP_BUILD_TESTS "Build hlo2cpp's tests" ${PROJECT_IS_TOP_LEVEL})
option(HLO2CPP_BUILD_EXAMPLES "Build hlo2cpp's examples" ${PROJECT_IS_TOP_LEVEL})
option(HLO2CPP_BUILD_BENCHMARKS "Add targets for the runtime's benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HLO2CPP_INSTALL "Install hlo2cpp and its CMake package" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
# A launcher is usually a compiler cache, which precompiled headers defeat.
cmake_dependent_option(HLO2CPP_PRECOMPILE_HEADERS "Precompile LLVM's and GoogleTest's headers" ON
  "NOT CMAKE_CXX_COMPILER_LAUNCHER" OFF)

get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT is_multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# These reach only this folder and those below, so a parent project is unaffected.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_CXX_FLAGS_RELEASE -O2) # With assertions: a crash is better than a wrong result.
add_compile_options(-Wall -Wextra)
if(NOT PROJECT_IS_TOP_LEVEL)
  # Undoes what a parent may ask of its own code. Folding constants needs IEEE arithmetic.
  add_compile_options(-fexceptions -frtti -fno-fast-math -Wno-error)
  add_link_options(-fno-fast-math)
endif()

include(cmake_modules/Dependencies.cmake)
add_subdirectory(compiler)
if(HLO2CPP_INSTALL)
  include(cmake_modules/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake_modules/Package.cmake)
  endif()
endif()
if(HLO2CPP_BUILD_TESTS OR HLO2CPP_BUILD_BENCHMARKS)
  find_package(hwy CONFIG REQUIRED)
  find_package(Threads REQUIRED)
  add_subdirectory(runtime)
endif()
if(HLO2CPP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HLO2CPP_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(HLO2CPP_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
