#include <asm/unistd.h>
#if !defined(__aarch64__) || defined(__x86_64__)
#error the wrong target
#endif
#define PASTE(a, b) a##b
#define ENTRY(name) \
	.globl name; \
	name:
/* Exits. */
ENTRY(leave)
	mov	PASTE(x, 8), #__NR_exit	// the call's number
	svc	#0
