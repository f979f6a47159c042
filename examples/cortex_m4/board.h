/* All that the firmware has in place of an operating system. There is no heap. */
#ifndef HLO2CPP_EXAMPLES_CORTEX_M4_BOARD_H_
#define HLO2CPP_EXAMPLES_CORTEX_M4_BOARD_H_

#ifdef __cplusplus
extern "C" {
#endif

/* The firmware defines it. What it returns is QEMU's exit status. */
int Main(void);

/* To the debugger's console. */
void Print(const char* text);
void PrintNumber(int number);

/* The most that has been in use since the reset. */
int StackBytes(void);

#ifdef __cplusplus
}
#endif

#endif /* HLO2CPP_EXAMPLES_CORTEX_M4_BOARD_H_ */
