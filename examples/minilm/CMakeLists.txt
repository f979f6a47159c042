# Run export.py on the build folder first.
cmake_minimum_required(VERSION 3.21)
project(minilm LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(HLO2CPP_EXECUTABLE) # From a checkout.
  add_subdirectory(../.. hlo2cpp)
else()
  find_package(hlo2cpp REQUIRED)
endif()

add_hlo_library(minilm ${PROJECT_BINARY_DIR}/minilm.hlo BIND weights* BOUNDS length=512)
add_executable(embed embed.cc word_pieces.cc)
target_compile_options(embed PRIVATE -O2 -Wall -Wextra)
target_link_libraries(embed PRIVATE minilm)
