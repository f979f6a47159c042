# A project of its own, since it is built for bare metal. From the top of the checkout:
#
#   cmake -S examples/cortex_m4 -B build-m4 --toolchain toolchain.cmake \
#     -DHLO2CPP_EXECUTABLE=$PWD/build/bin/hlo2cpp
#   cmake --build build-m4 --target run
#
# On Debian it needs gcc-arm-none-eabi, libstdc++-arm-none-eabi-newlib and qemu-system-arm.
cmake_minimum_required(VERSION 3.21)
project(cortex_m4 LANGUAGES C CXX)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  message(FATAL_ERROR "Configure this project with `--toolchain toolchain.cmake`")
endif()

add_subdirectory(../.. hlo2cpp)
add_hlo_library(network network.hlo WEIGHTS network.safetensors FREESTANDING)
add_hlo_library(kalman kalman.hlo FREESTANDING)

add_executable(firmware app.cc board.c)
target_link_libraries(firmware PRIVATE network kalman)
target_compile_options(firmware PRIVATE -O2)
target_link_options(firmware PRIVATE -T${CMAKE_CURRENT_SOURCE_DIR}/board.ld -nostartfiles
  --specs=nano.specs LINKER:--gc-sections)

add_custom_target(run USES_TERMINAL COMMAND
  qemu-system-arm -M mps2-an386 -display none -nic none -semihosting -kernel $<TARGET_FILE:firmware>)
