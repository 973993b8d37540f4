/* SPDX-License-Identifier: GPL-2.0-only */
/* Grows the tree ten times in a 32-bit task, for which the guests have no libc. */
	.globl	_start
	.type	_start, %function
#ifdef __arm__
	.cfi_sections .debug_frame
_start:	.cfi_startproc
	.cfi_undefined lr
	mov	fp, #0
	mov	r4, #10
1:	bl	grow_tree
	subs	r4, r4, #1
	bne	1b
	mov	r0, #0
	mov	r7, #1
	svc	#0
#else
_start:	.cfi_startproc
	.cfi_undefined %eip
	xor	%ebp, %ebp
	mov	$10, %ebx
1:	call	grow_tree
	dec	%ebx
	jnz	1b
	mov	$1, %eax
	int	$0x80
#endif
	.cfi_endproc
	.size	_start, . - _start
	.section .note.GNU-stack, "", %progbits
