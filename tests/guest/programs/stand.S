/* SPDX-License-Identifier: GPL-2.0-only */
/* See stand.h. */
#include <sys/syscall.h>

	.global	stand, stand_loop, stand_loop_end, stand_and_yield, yield_return

#ifdef __aarch64__
.macro	begin
	.irp	n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	str	x\n, [sp, #-16]!
	.endr
	mov	x17, sp
	mov	x29, x0
	mov	sp, x1
	.irp	n, 0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
	mov	x\n, #0x100 + \n
	.endr
	.irp	n, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
	mov	x\n, #0x100 + \n
	.endr
.endm

.macro	finish
	mov	sp, x17
	.irp	n, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19
	ldr	x\n, [sp], #16
	.endr
	ret
.endm

stand:
	begin
	mov	x28, x2
stand_loop:
	.rept	30
	nop
	.endr
	subs	x28, x28, #1
	b.ne	stand_loop
stand_loop_end:
	finish

stand_and_yield:
	begin
	mov	x8, #SYS_sched_yield
1:	mov	x28, x2
	svc	#0
yield_return:
	subs	x2, x2, #1
	b.ne	1b
	finish
#else
.macro	begin
	.irp	saved, rbp, rbx, r12, r13, r14, r15
	push	%\saved
	.endr
	mov	%rsp, %r14
	mov	%rdi, %rbp
	mov	%rsi, %rsp
	.set	n, 0x100
	.irp	marked, rax, rbx, rcx, none, rsi, rdi
	.ifnc	\marked, none
	mov	$n, %\marked
	.endif
	.set	n, n + 1
	.endr
	.irp	number, 8, 9, 10, 11, 12, 13
	mov	$(0x108 + \number), %r\number
	.endr
.endm

.macro	finish
	mov	%r14, %rsp
	.irp	saved, r15, r14, r13, r12, rbx, rbp
	pop	%\saved
	.endr
	ret
.endm

stand:
	begin
	mov	%rdx, %r15
stand_loop:
	.rept	30
	nop
	.endr
	dec	%r15
	jnz	stand_loop
stand_loop_end:
	finish

stand_and_yield:
	begin
1:	mov	%rdx, %r15
	mov	$SYS_sched_yield, %eax
	syscall
yield_return:
	dec	%rdx
	jnz	1b
	finish
#endif

	.section .note.GNU-stack, "", %progbits
