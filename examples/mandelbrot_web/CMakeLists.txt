# A project of its own, since it is built for WebAssembly. From the top of the checkout:
#
#   emcmake cmake -S examples/mandelbrot_web -B build-web -DHLO2CPP_EXECUTABLE=$PWD/build/bin/hlo2cpp
#   cmake --build build-web
#
# Then open build-web/index.html, which needs no server. docs/platforms.md says which versions
# of Emscripten and Highway give SIMD; -DHLO2CPP_HIGHWAY_INCLUDE_DIR chooses a Highway.
cmake_minimum_required(VERSION 3.21)
project(mandelbrot_web LANGUAGES CXX)
if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "Configure this project with `emcmake cmake`")
endif()

add_subdirectory(../.. hlo2cpp)
add_hlo_library(mandelbrot ../mandelbrot/mandelbrot.hlo NO_THREADS)

add_executable(draw draw.cc)
target_link_libraries(draw PRIVATE mandelbrot)
target_compile_options(draw PRIVATE -O2)
target_link_options(draw PRIVATE -O2 --no-entry -sENVIRONMENT=web -sSINGLE_FILE -sMODULARIZE
  -sEXPORT_NAME=loadMandelbrot -sALLOW_MEMORY_GROWTH -sEXPORTED_RUNTIME_METHODS=HEAPU8
  -sEXPORTED_FUNCTIONS=_Rows,_Columns,_Draw)
configure_file(index.html index.html COPYONLY)
