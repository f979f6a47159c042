#include "board.h"

#include <stdint.h>

extern uint32_t data_image[], data_start[], data_end[], bss_end[], stack_top[]; /* From board.ld. */

static const uint32_t kUnusedStack = 0xA5C3A5C3;

/* Arm's semihosting, by which a program asks things of its debugger or emulator. */
enum { kWriteText = 0x04, kExit = 0x20, kApplicationExit = 0x20026 };
static void AskHost(uint32_t request, const void* argument) {
  register uint32_t r0 __asm__("r0") = request;
  register const void* r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static void Exit(int status) {
  const uint32_t reason[] = {kApplicationExit, (uint32_t)status};
  for (;;) AskHost(kExit, reason);
}

void Print(const char* text) { AskHost(kWriteText, text); }

void PrintNumber(int number) {
  char text[12] = "";
  char* first = text + sizeof(text) - 1;
  unsigned rest = number < 0 ? 0 - (unsigned)number : (unsigned)number;
  do {
    *--first = (char)('0' + rest % 10);
  } while ((rest /= 10) != 0);
  if (number < 0) *--first = '-';
  Print(first);
}

int StackBytes(void) {
  const uint32_t* deepest = bss_end;
  while (*deepest == kUnusedStack) ++deepest;
  return (int)((uintptr_t)stack_top - (uintptr_t)deepest);
}

void Reset(void) {
  *(volatile uint32_t*)0xE000ED88 |= 0xF << 20; /* Turns the floating-point unit on. */
  __asm__ volatile("dsb\n isb" : : : "memory");
  volatile uint32_t *word = data_start, *in_use;
  for (const uint32_t* from = data_image; word != data_end; ++word) *word = *from++;
  for (; word != bss_end; ++word) *word = 0;
  __asm__("mov %0, sp" : "=r"(in_use));
  for (; word != in_use; ++word) *word = kUnusedStack;
  Exit(Main());
}

static void Fault(void) {
  Print("The processor faulted.\n");
  Exit(3);
}

__attribute__((section(".vectors"), used)) static const struct {
  uint32_t* stack;
  void (*handlers[3])(void);
} kVectors = {stack_top, {Reset, Fault, Fault}};
