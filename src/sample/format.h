/* SPDX-License-Identifier: GPL-2.0-only */
/* What a monitor's samples hold. */
#ifndef PMUCTL_FORMAT_H
#define PMUCTL_FORMAT_H

#include <uapi/pmuctl.h>

#define PMUCTL_WORD_FIELDS	(PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID | PMUCTL_SAMPLE_TIME | \
				 PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_PERIOD | \
				 PMUCTL_SAMPLE_IDENTIFIER)
#define PMUCTL_STACK_FIELDS	(PMUCTL_SAMPLE_CALLCHAIN | PMUCTL_SAMPLE_REGS_USER | \
				 PMUCTL_SAMPLE_STACK_USER)

struct pmuctl_format {
	u64 fields;
	u32 largest;		/* the most bytes that a sample can take */
	u32 chain_depth;
	u64 user_registers;
	u32 user_stack_size;
	bool has_user_chain;
};

void pmuctl_format_describe(struct pmuctl_info *info);
int pmuctl_format_init(struct pmuctl_format *format, struct pmuctl_config *config);

#endif
