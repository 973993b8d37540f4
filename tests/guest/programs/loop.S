/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * usage: loop TURNS
 *
 * Runs 64 instructions a turn, one of them a branch. It has no libc, so the rest
 * depends only on how many digits TURNS has.
 */
	.global	_start
_start:
#ifdef __aarch64__
	ldr	x1, [sp, #16]		/* argv[1] */
	mov	x0, #0
	mov	x3, #10
digit:
	ldrb	w2, [x1], #1
	cbz	w2, turn
	sub	w2, w2, #'0'
	madd	x0, x0, x3, x2
	b	digit
turn:
	.rept	62
	nop
	.endr
	subs	x0, x0, #1
	b.ne	turn

	mov	x8, #94			/* exit_group(0) */
	svc	#0
#else
	mov	16(%rsp), %rsi		/* argv[1] */
	xor	%edi, %edi
digit:
	movzbl	(%rsi), %edx
	inc	%rsi
	sub	$'0', %edx
	js	turn
	imul	$10, %rdi
	add	%rdx, %rdi
	jmp	digit
turn:
	.rept	62
	nop
	.endr
	dec	%rdi
	jnz	turn

	mov	$231, %eax		/* exit_group(0) */
	syscall
#endif
