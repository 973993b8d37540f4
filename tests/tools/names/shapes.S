/* SPDX-License-Identifier: GPL-2.0-only */
/* Symbols of every shape. Each block has 0x10 bytes, unless it says otherwise. */

.macro function name, size, binding=globl
	.\binding \name
	.type \name, @function
	.size \name, \size
\name:
.endm

	.text
	function sized, 8		/* 0x00, and then a gap */
	.skip 0x10

	function outer, 0x30		/* 0x10 */
	.skip 0x10
	function nested, 4, local	/* 0x20 */
	.skip 8
label_inside:
	.skip 0x18

	function sizeless, 0		/* 0x40 */
	.skip 0x10
label_outside:				/* 0x50 */
	.skip 0x10
	.type data, @object
	.size data, 0x10
data:					/* 0x60 */
	.skip 0x10

	function a_weak_and_long, 0x10, weak	/* 0x70 */
	function a_local_and_long, 0x10, local
	function __a_underscores, 0x10
	function a_best, 0x10
	function a, 0x10
	.skip 0x10

	function b_weak, 0x10, weak	/* 0x80 */
	function __b_local, 0x10, local
	.skip 0x10

	function unwound, 0		/* 0x90, and then a function with no symbol */
	.cfi_startproc
	.skip 0x10
	.cfi_endproc
	.cfi_startproc
	.skip 0x10
	.cfi_endproc

	function last, 0		/* 0xb0 */
	.skip 0x10

	.section .other, "ax"		/* 0xc0 */
	.skip 0x10
