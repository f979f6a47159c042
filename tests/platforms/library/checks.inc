/* What both callers ask of the library. Each first defines CHECK and kMostRows. */
static float x[kMostRows][64], y[kMostRows][300];

static int ApplyAndCompare(layer_instance* model, int rows) {
  const void* args[] = {x};
  void* results[] = {y};
  for (int i = 0; i < rows * 64; ++i) x[i / 64][i % 64] = (float)(i % 5 - 2);
  for (int i = 0; i < kMostRows; ++i) y[i][0] = 0.5F;
  CHECK(layer_set_size(model, "n", rows) == LAYER_OK);
  CHECK(layer_run_apply(model, args, 1, results, 1) == LAYER_OK);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < 300; ++j) {
      int sum = -j;
      for (int k = 0; k < 64; ++k) sum += (int)x[i][k] * (3 * (k * 300 + j) % 7 - 3);
      CHECK(y[i][j] == (float)sum);
    }
  }
  CHECK(rows == kMostRows || y[rows][0] == 0.5F);
  return 0;
}

static float Calls(layer_instance* model) {
  float count = -1;
  void* results[] = {&count};
  layer_run_peek(model, NULL, 0, results, 1);
  return count;
}
