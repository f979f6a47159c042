# A user's project, which run.cmake builds against an installed hlo2cpp.
cmake_minimum_required(VERSION 3.21)
project(app LANGUAGES CXX)

find_package(hlo2cpp REQUIRED)
add_hlo_library(policy policy.hlo)
add_executable(app app.cc)
target_link_libraries(app PRIVATE policy)
