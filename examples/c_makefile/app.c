/* Fits a line to points from plain C. */
#include <math.h>
#include <stdio.h>

#include "fit_line.h"

enum { kPoints = 100 };

int main(void) {
  float x[kPoints], y[kPoints], line[2];
  for (int i = 0; i < kPoints; ++i) {
    x[i] = (float)i / 10;
    y[i] = 3 * x[i] - 2 + (i % 4 == 0 || i % 4 == 3 ? 0.5f : -0.5f); /* The errors cancel. */
  }

  /* C cannot check the buffers' sizes, but the model lists them. */
  for (size_t i = 0; i < FIT_LINE_NUM_ARGS; ++i) {
    const fit_line_array_info* info = fit_line_arg_info(i);
    printf("Argument %s takes %zu bytes of %s.\n", info->name, info->bytes, info->type);
    if (info->bytes != sizeof(x)) return 1;
  }

  fit_line_instance* instance = fit_line_create(/*threads=*/1);
  const void* args[FIT_LINE_NUM_ARGS] = {[FIT_LINE_ARG_X] = x, [FIT_LINE_ARG_Y] = y};
  void* results[FIT_LINE_NUM_RESULTS] = {line};
  const int status = fit_line_run(instance, args, FIT_LINE_NUM_ARGS, results, FIT_LINE_NUM_RESULTS);
  fit_line_destroy(instance);
  if (status != FIT_LINE_OK) {
    fprintf(stderr, "%s\n", fit_line_status_message(status));
    return 1;
  }

  printf("y = %.4f x %+.4f\n", line[0], line[1]);
  return fabsf(line[0] - 3) < 1e-4f && fabsf(line[1] + 2) < 1e-4f ? 0 : 1;
}
