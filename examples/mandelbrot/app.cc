// Draws the Mandelbrot set into mandelbrot.ppm, or the file named, and sketches it in the terminal.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <vector>

#include "mandelbrot.h"

namespace {

struct Picture {
  int64_t height = mandelbrot_result_info(0)->dims[0];
  int64_t width = mandelbrot_result_info(0)->dims[1];
  std::vector<uint8_t> rgb = std::vector<uint8_t>(height * width * 3);

  bool IsBlack(int64_t row, int64_t column) const {
    const uint8_t* pixel = &rgb[(row * width + column) * 3];
    return pixel[0] == 0 && pixel[1] == 0 && pixel[2] == 0;
  }
};

void Sketch(const Picture& picture) {
  constexpr int64_t kRows = 27, kColumns = 72;
  for (int64_t row = 0; row <= kRows; ++row) {
    for (int64_t column = 0; column < kColumns; ++column) {
      const bool inside =
          picture.IsBlack(row * (picture.height - 1) / kRows, column * picture.width / kColumns);
      std::putchar(inside ? '#' : '.');
    }
    std::putchar('\n');
  }
}

bool Save(const Picture& picture, const char* path) {
  std::ofstream file(path, std::ios::binary);
  file << "P6 " << picture.width << ' ' << picture.height << " 255\n";
  file.write(reinterpret_cast<const char*>(picture.rgb.data()),
             static_cast<std::streamsize>(picture.rgb.size()));
  return file.flush().good();
}

}  // namespace

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "mandelbrot.ppm";
  mandelbrot::Model model(/*threads=*/0);
  Picture picture;

  const auto start = std::chrono::steady_clock::now();
  const mandelbrot::Status status =
      model.Run({.center_x = -0.7F, .center_y = 0.0F, .width = 3.2F}, {.result = picture.rgb});
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  if (status != MANDELBROT_OK) {
    std::fprintf(stderr, "%s\n", mandelbrot_status_message(status));
    return 1;
  }

  Sketch(picture);
  if (!picture.IsBlack(picture.height / 2, picture.width / 2) || picture.IsBlack(0, 0)) {
    std::fputs("The centre should lie in the set, and the corner outside it.\n", stderr);
    return 1;
  }
  if (!Save(picture, path)) {
    std::perror(path);
    return 1;
  }
  std::printf("Drew %s in %.1f ms.\n", path, time.count());
}
