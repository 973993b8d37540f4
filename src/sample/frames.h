/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The walk along a user's frame pointers, for the architectures to fill in.
 * Nothing that it reads is trusted: the register may be in use for other things.
 */
#ifndef PMUCTL_FRAMES_H
#define PMUCTL_FRAMES_H

#include <linux/minmax.h>
#include <linux/uaccess.h>

/* A frame's words lie within this many bytes of its address, on either side. */
#define PMUCTL_FRAME_REACH	16

struct pmuctl_frame {
	unsigned long next;
	unsigned long return_address;
};

/* 0 is no address. */
static __always_inline bool pmuctl_is_below(unsigned long address, unsigned long top)
{
	return address - 1 < top - 1;
}

/* This keeps the markers of a chain, which are at the very top, out of a task's hands. */
static inline bool pmuctl_is_user_address(unsigned long address)
{
	return pmuctl_is_below(address, TASK_SIZE_MAX);
}

/*
 * Reads two neighbouring words of that type, and tells whether it could. It is for
 * the walk below, which has opened user memory and checked the frame's address. The
 * mask keeps even a speculative read out of the kernel's half.
 */
#define pmuctl_read_user_pair(type, address, first, second) ({			\
	__label__ fault;							\
	const type __user *words = (const type __user *)((address) & LONG_MAX);	\
	bool is_read = false;							\
										\
	if (IS_ALIGNED(address, sizeof(type))) {				\
		unsafe_get_user(first, &words[0], fault);			\
		unsafe_get_user(second, &words[1], fault);			\
		is_read = true;							\
	}									\
fault:										\
	is_read;								\
})

/*
 * Callers lie further up the stack, unless they are on another one, as with
 * sigaltstack() or coroutines. So the walk may go down, but only past all that
 * it has seen, and it never comes back in there. Thus a loop ends at once.
 */
static __always_inline u64 *pmuctl_frames_walk(u64 *at, const u64 *end,
					       unsigned long fp, unsigned long sp,
					       bool (*read)(unsigned long fp,
							    struct pmuctl_frame *frame))
{
	const unsigned long top = TASK_SIZE_MAX, last = top - PMUCTL_FRAME_REACH;
	/* Up to the ceiling, there is nothing that it has seen. */
	unsigned long lowest = fp, seen_to = 0, ceiling = last;
	struct pmuctl_frame frame;

	if (fp < sp || fp < PMUCTL_FRAME_REACH || fp > last || at >= end ||
	    !user_read_access_begin((const void __user *)fp, 1))
		return at;

	while (read(fp, &frame) && pmuctl_is_below(frame.return_address, top)) {
		*at++ = frame.return_address;
		if (at == end)
			break;
		if (unlikely(frame.next <= fp)) {
			/* A small number is not worth a fault. */
			if (frame.next >= lowest || frame.next < PAGE_SIZE)
				break;
			ceiling = lowest - 1;
			seen_to = max(seen_to, fp);
			lowest = frame.next;
		} else if (unlikely(frame.next > ceiling)) {
			if (frame.next <= seen_to || frame.next > last)
				break;
			ceiling = last;
		}
		fp = frame.next;
	}
	user_read_access_end();
	return at;
}

#endif
