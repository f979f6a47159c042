# Run export.py on the build folder first.
cmake_minimum_required(VERSION 3.21)
project(gpt2 LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(HLO2CPP_EXECUTABLE) # From a checkout.
  add_subdirectory(../.. hlo2cpp)
else()
  find_package(hlo2cpp REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)

add_hlo_library(gpt2 ${PROJECT_BINARY_DIR}/prefill.hlo ${PROJECT_BINARY_DIR}/decode.hlo
  BIND weights* STATE cache BOUNDS length=256)
add_executable(generate generate.cc tokenizer.cc)
target_compile_options(generate PRIVATE -O2 -Wall -Wextra)
target_link_libraries(generate PRIVATE gpt2 PkgConfig::pcre2)
