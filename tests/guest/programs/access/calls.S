/* SPDX-License-Identifier: GPL-2.0-only */
/* Goes in and out of the kernel, so that many interrupts of user mode's events come there. */
#include <asm/unistd.h>

#define NR_CALLS	30000

	.globl	_start
#ifdef __aarch64__
_start:	mov	x19, #NR_CALLS
1:	mov	x8, #__NR_getppid
	svc	#0
	mov	x20, #200
2:	subs	x20, x20, #1
	b.ne	2b
	subs	x19, x19, #1
	b.ne	1b
	mov	x0, #0
	mov	x8, #__NR_exit
	svc	#0
#else
_start:	mov	$NR_CALLS, %ebx
1:	mov	$__NR_getppid, %eax
	syscall
	mov	$200, %edx
2:	dec	%edx
	jnz	2b
	dec	%ebx
	jnz	1b
	xor	%edi, %edi
	mov	$__NR_exit, %eax
	syscall
#endif
	.section .note.GNU-stack, "", %progbits
