"""A run keeps to 64 KiB of stack, even in a build without optimisation."""

from tests.interface.workshop import NATIVE, WorkshopTest, needs_clang, needs_gcc

# Runs the model and all of its tasks on a painted stack, and prints how much of the paint is gone.
GAUGE = r"""
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "m.h"
enum { kPaint = 0x5A };
static _Alignas(4096) char stack[4 << 20];
static const void* args[M_NUM_ARGS];
static void* results[M_NUM_RESULTS];
static void InTurn(void* pool, size_t tasks, m_task task, void* closure) {
  for (size_t i = 0; i < tasks; ++i) task(closure, i, i % 2);
}
static void* Run(void* instance) {
  if (m_run(instance, args, M_NUM_ARGS, results, M_NUM_RESULTS) != M_OK) abort();
  return __builtin_frame_address(0);
}
int main(void) {
  for (int i = 0; i < M_NUM_ARGS; ++i) args[i] = calloc(m_arg_info(i)->bytes, 1);
  for (int i = 0; i < M_NUM_RESULTS; ++i) results[i] = malloc(m_result_info(i)->bytes);
  m_options options = m_default_options();
  options.threads = THREADS;
  options.parallel_for = InTurn;
  m_instance* instance;
  if (m_create_with(&options, &instance) != M_OK) abort();
  memset(stack, kPaint, sizeof(stack));
  pthread_attr_t attributes;
  pthread_t thread;
  void* top;
  if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof(stack)) ||
      pthread_create(&thread, &attributes, Run, instance) || pthread_join(thread, &top)) {
    abort();
  }
  const char* deepest = stack;
  while (*deepest == kPaint) ++deepest;
  printf("%td\n", (char*)top - deepest);
}
"""


def long_kernel() -> str:
    """A chain of cheap ops, which is unrolled, in one loop that is shared out.

    With AVX-512 and no optimisation, its frame takes 124 KB under GCC 12 and 557 KB under Clang 14.
    """
    lines = ["x0 = f64[1003] parameter(0)", "y = f64[1003] parameter(1)"]
    for i in range(480):
        opcode, other = (("multiply", "x0"), ("subtract", "y"))[i % 2]
        lines.append(f"x{i + 1} = f64[1003] {opcode}(x{i}, {other})")
    return "\n".join(lines)


class Stack(WorkshopTest):
    def check(self, compiler: str) -> None:
        self.generate(long_kernel())
        self.write("gauge.c", GAUGE)
        self.output(f"{compiler} {NATIVE} -O0 -c m.cc")
        for threads in (1, 2):
            self.output(f"cc -DTHREADS={threads} -c gauge.c && c++ m.o gauge.o -pthread -o gauge")
            self.assertIn(int(self.output("./gauge")), range(1, 64 << 10))

    @needs_gcc
    def test_gcc(self) -> None:
        self.check("g++")

    @needs_clang
    def test_clang(self) -> None:
        self.check("clang++")
