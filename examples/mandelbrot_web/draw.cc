// What index.html calls.
#include <cstdint>
#include <vector>

#include "mandelbrot.h"

extern "C" {

int Rows() { return static_cast<int>(mandelbrot_result_info(0)->dims[0]); }
int Columns() { return static_cast<int>(mandelbrot_result_info(0)->dims[1]); }

// Returns RGB pixels that last until the next call, or null on failure.
const uint8_t* Draw(float center_x, float center_y, float width) {
  static mandelbrot::Model model;
  static std::vector<uint8_t> rgb(mandelbrot_result_info(0)->bytes);
  const mandelbrot::Status status =
      model.Run({.center_x = center_x, .center_y = center_y, .width = width}, {.result = rgb});
  return status == MANDELBROT_OK ? rgb.data() : nullptr;
}

}  // extern "C"
