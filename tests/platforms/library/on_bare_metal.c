/* Calls the library on the board of examples/cortex_m4, with weights that the test has written. */
#include <string.h>

#include "board.h"
#include "layer.h"

#define CHECK(holds) \
  if (!(holds)) return Print(#holds "\n"), 1

enum { kMostRows = 3 };
#include "checks.inc"

extern const float kW[64 * 300];
static char arena[LAYER_ARENA_SIZE(1)];

int Main(void) {
  char error[80];
  const void* weights[] = {kW};
  layer_instance* model = NULL;
  layer_options options = layer_default_options();
  options.weights = weights;
  options.num_weights = 1;
  options.error = error;
  options.error_size = sizeof(error);
  CHECK(layer_create_with(&options, &model) == LAYER_OUT_OF_MEMORY && strstr(error, "no heap"));
  options.arena = arena;
  options.arena_size = sizeof(arena);
  CHECK(layer_create_with(&options, &model) == LAYER_OK);
  CHECK(ApplyAndCompare(model, kMostRows) == 0 && ApplyAndCompare(model, 1) == 0);
  CHECK(layer_set_size(model, "n", kMostRows + 1) == LAYER_SIZE_OUT_OF_RANGE);
  CHECK(Calls(model) == 2);
  CHECK(layer_reset_state(model, "call*") == LAYER_OK && Calls(model) == 0);
  CHECK(layer_save_state(model, "state") == LAYER_CANNOT_SAVE_STATE);
  CHECK(strstr(layer_error(model), "freestanding"));
  return 0;
}
