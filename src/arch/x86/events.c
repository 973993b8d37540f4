// SPDX-License-Identifier: GPL-2.0-only
#include "arch/x86/events.h"

u64 pmuctl_x86_find_code(const struct x86_mapping *list, const struct pmuctl_event *event)
{
	for (; list && list->code; list++) {
		if (list->type == event->type && list->config == event->config)
			return list->code;
	}
	return 0;
}

u32 pmuctl_x86_find_counters(const struct x86_constraint *list, u32 event, u8 umask,
			     u32 otherwise)
{
	u32 number = event << 8 | umask;

	for (; list && list->last; list++) {
		if (number >= list->first && number <= list->last)
			return list->counters;
	}
	return otherwise;
}

/* libpfm4 prints codes with these bits set, and perf ignores them too. */
u64 pmuctl_x86_raw_code(const struct pmuctl_event *event)
{
	return event->config & ~(X86_SELECT_USER | X86_SELECT_KERNEL | X86_SELECT_INTERRUPT |
				 X86_SELECT_ENABLE);
}

void pmuctl_x86_begin_encoding(const struct pmuctl_event *event, u64 code,
			       struct pmuctl_encoding *encoding)
{
	encoding->config = code | X86_SELECT_INTERRUPT | X86_SELECT_ENABLE |
			   (event->flags & PMUCTL_EVENT_NO_USER ? 0 : X86_SELECT_USER) |
			   (event->flags & PMUCTL_EVENT_NO_KERNEL ? 0 : X86_SELECT_KERNEL);
	/* Some cores miss an overflow that is a single event away. */
	encoding->min_period = 2;
}
