cmake_minimum_required(VERSION 3.21)
project(hlo2cpp VERSION 0.1.0 LANGUAGES C CXX)

option(HLO2CPP_BUILD_TESTS "Build hlo2cpp's tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)

find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LLVM CONFIG REQUIRED)

add_subdirectory(runtime)
add_subdirectory(compiler)
if(HLO2CPP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
