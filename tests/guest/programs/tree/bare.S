/* SPDX-License-Identifier: GPL-2.0-only */
/* bare(turns) has no CFI, and uses the frame pointer for data, as optimised code may. */
	.globl	bare
	.type	bare, %function
bare:
#ifdef __aarch64__
	mov	x9, x29
	mov	x29, #8
1:	subs	x0, x0, #1
	b.ne	1b
	mov	x29, x9
#else
	push	%rbp
	mov	$8, %ebp
1:	dec	%rdi
	jnz	1b
	pop	%rbp
#endif
	ret
	.size	bare, . - bare
	.section .note.GNU-stack, "", %progbits
