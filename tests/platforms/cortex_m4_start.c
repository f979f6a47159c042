/* Starts a program for QEMU's Cortex-M4 that uses all of newlib, and ends it if it faults. */
#include <stdint.h>
#include <unistd.h>

extern void NewlibStart(void) __asm__("_start");

static void Reset(void) {
  *(volatile uint32_t*)0xE000ED88 |= 0xF << 20; /* Turns the floating-point unit on. */
  __asm__ volatile("dsb\n isb" : : : "memory");
  NewlibStart();
}

static void Fault(void) { _exit(3); }

__attribute__((section(".vectors"))) struct Vectors {
  uintptr_t stack;
  void (*handlers[3])(void);
} vectors = {0x20010000, {Reset, Fault, Fault}};
