/* SPDX-License-Identifier: GPL-2.0-only */
/* All the libc that a 32-bit program has here. The numbers are the same on Arm and x86. */
#define EXIT	1

	.globl	_start, system_call, memset
#ifdef __arm__
	.arm
	.type	_start, %function
_start:	bl	main
	mov	r7, #EXIT
	svc	#0

/* long system_call(long number, const long arguments[6]) */
	.type	system_call, %function
system_call:
	push	{r4, r5, r7, lr}
	mov	r7, r0
	ldm	r1, {r0-r5}
	svc	#0
	pop	{r4, r5, r7, pc}

	.type	memset, %function
memset:	subs	r2, r2, #1
	bxmi	lr
	strb	r1, [r0, r2]
	b	memset
#else
_start:	call	main
	mov	%eax, %ebx
	mov	$EXIT, %eax
	int	$0x80

system_call:
	pusha
	mov	36(%esp), %eax
	mov	40(%esp), %ebp
	mov	0(%ebp), %ebx
	mov	4(%ebp), %ecx
	mov	8(%ebp), %edx
	mov	12(%ebp), %esi
	mov	16(%ebp), %edi
	mov	20(%ebp), %ebp
	int	$0x80
	mov	%eax, 28(%esp)
	popa
	ret
#endif
	.section .note.GNU-stack, "", %progbits
