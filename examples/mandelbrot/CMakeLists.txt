add_hlo_library(mandelbrot mandelbrot.hlo)
add_executable(mandelbrot_app app.cc)
target_link_libraries(mandelbrot_app PRIVATE mandelbrot)
