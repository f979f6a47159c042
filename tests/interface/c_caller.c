/* Calls a model from C99, in static memory. */
#include "halve.h"

int HalveFromC(float x, float* y) {
  static char arena[HALVE_ARENA_SIZE(1)];
  halve_options options = halve_default_options();
  options.arena = arena;
  options.arena_size = sizeof(arena);
  halve_instance* instance;
  int status = halve_create_with(&options, &instance);
  if (status != HALVE_OK) return status;

  const void* args[HALVE_NUM_ARGS];
  void* results[HALVE_NUM_RESULTS];
  args[HALVE_ARG_X] = &x;
  results[HALVE_RESULT_Y] = y;
  status = halve_run(instance, args, HALVE_NUM_ARGS, results, HALVE_NUM_RESULTS);
  halve_destroy(instance);
  return status;
}
