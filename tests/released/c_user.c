/* Uses each name of the C interface. */
#define METER_C_INTERFACE_ONLY
#include <string.h>

#include "meter.h"

#define REQUIRE(condition) \
  if (!(condition)) return #condition

int CountElements(const hlo2cpp_call* call) {
  const hlo2cpp_shape* shape = &call->arg_shapes[0];
  *(int32_t*)call->results[0] = (int32_t)shape->element_count;
  if (call->user_data != NULL) *(float*)call->user_data = *(const float*)call->args[0];
  return !(call->size >= sizeof(*call) && call->num_args == 1 && call->num_results == 1 &&
           call->result_shapes[0].rank == 0 && shape->dims[0] == 2 &&
           strcmp(shape->type, "f32") == 0 && strcmp(call->config, "all") == 0);
}

static void InTurn(void* pool, size_t tasks, meter_task task, void* closure) {
  (void)pool;
  for (size_t i = 0; i < tasks; ++i) task(closure, i, 0);
}

/* These return the first condition that fails, or "". */

const char* StatusesKeepTheirNumbers(void) {
  const meter_status statuses[] = {METER_OK,
                                   METER_NULL_POINTER,
                                   METER_WRONG_COUNT,
                                   METER_WRONG_SIZE,
                                   METER_INVALID_OPTIONS,
                                   METER_ARENA_TOO_SMALL,
                                   METER_OUT_OF_MEMORY,
                                   METER_CANNOT_START_THREAD,
                                   METER_CANNOT_LOAD_WEIGHTS,
                                   METER_CUSTOM_CALL_FAILED};
  for (int i = 0; i < 10; ++i) {
    REQUIRE((int)statuses[i] == i && meter_status_message(i)[0] != 0);
  }
  return "";
}

const char* TablesDescribeTheBuffers(void) {
  const meter_array_info* state = meter_arg_info(METER_ARG_STATE);
  REQUIRE(strcmp(state->name, "state") == 0 && strcmp(state->type, "f32") == 0);
  REQUIRE(state->rank == 1 && state->dims[0] == 2 && state->bytes == 8);
  REQUIRE(meter_result_info(METER_RESULT_NEXT_STATE)->alias == METER_ARG_STATE);
  REQUIRE(strcmp(meter_result_info(METER_RESULT_RESULT_1)->name, "result[1]") == 0);
  REQUIRE(strcmp(meter_weight_info(METER_WEIGHT_BOUND)->name, "bound") == 0);
  return "";
}

static const char* ProfileHasOneRun(meter_instance* instance) {
  const meter_kernel_profile* kernel = meter_profile_kernel(instance, METER_PROFILED_KERNELS - 1);
  REQUIRE(kernel->kind && kernel->shape && kernel->ops && kernel->hlo_lines &&
          kernel->source_lines);
  REQUIRE(kernel->flops >= 0 && kernel->bytes > 0 && kernel->calls == 1 && kernel->seconds >= 0);
  REQUIRE(meter_profile_runs(instance) == 1);
  meter_profile_print(instance, stdout);
  meter_profile_reset(instance);
  REQUIRE(meter_profile_runs(instance) == 0);
  return "";
}

const char* RunsWithEveryOption(void) {
  static char arena[METER_ARENA_SIZE(1)];
  const float bound[] = {10, 20}, gain = 3;
  const void* weights[METER_NUM_WEIGHTS] = {bound};
  const meter_parallel_for parallel_for = InTurn;
  float state[] = {1, 2}, seen = 0;
  int32_t count = 0;
  char error[80];

  const meter_options options = {.size = sizeof(options),
                                 .threads = 1,
                                 .arena = arena,
                                 .arena_size = meter_arena_size(1),
                                 .parallel_for = parallel_for,
                                 .pool = NULL,
                                 .seed = 7,
                                 .weights = weights,
                                 .num_weights = METER_NUM_WEIGHTS,
                                 .weights_file = NULL,
                                 .user_data = &seen,
                                 .error = error,
                                 .error_size = sizeof(error)};
  meter_instance* instance = meter_create(1);
  REQUIRE(instance == NULL && meter_default_options().threads == 1);
  REQUIRE(meter_create_with(&options, &instance) == METER_OK);

  const void* args[METER_NUM_ARGS] = {[METER_ARG_STATE] = state, [METER_ARG_GAIN] = &gain};
  void* results[METER_NUM_RESULTS] = {state, &count};
  const int status = meter_run(instance, args, METER_NUM_ARGS, results, METER_NUM_RESULTS);
  const char* failure = ProfileHasOneRun(instance);
  meter_destroy(instance);
  REQUIRE(status == METER_OK && state[0] == 1113 && state[1] == 2226 && count == 2 && seen == 1113);
  return failure;
}
