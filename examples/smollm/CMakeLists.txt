# Run export.py on the build folder first.
cmake_minimum_required(VERSION 3.21)
project(smollm LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(HLO2CPP_EXECUTABLE) # From a checkout.
  add_subdirectory(../.. hlo2cpp)
else()
  find_package(hlo2cpp REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)

# No value is infinite or NaN, so attention need not read the part of the cache that is still empty.
add_hlo_library(smollm ${PROJECT_BINARY_DIR}/prefill.hlo ${PROJECT_BINARY_DIR}/decode.hlo
  BIND weights* STATE cache BOUNDS length=2048 FAST_MATH)
add_library(tokenizer ../gpt2/tokenizer.cc)
target_include_directories(tokenizer PUBLIC ../gpt2)
target_compile_options(tokenizer PUBLIC -O2 -Wall -Wextra)
target_link_libraries(tokenizer PRIVATE PkgConfig::pcre2)
foreach(program chat measure)
  add_executable(${program} ${program}.cc)
  target_link_libraries(${program} PRIVATE smollm tokenizer)
endforeach()
