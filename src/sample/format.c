// SPDX-License-Identifier: GPL-2.0-only
#include <linux/minmax.h>

#include "abi/refusal.h"
#include "arch/stack.h"
#include "bounds.h"
#include "sample/format.h"

/* One for the kernel's part of a chain, and one for the user's. */
#define NR_MARKERS	2

static u64 known_fields(void)
{
	return PMUCTL_WORD_FIELDS | (pmuctl_arch_registers ? PMUCTL_STACK_FIELDS : 0);
}

void pmuctl_format_describe(struct pmuctl_info *info)
{
	info->sample_fields = known_fields();
	if (info->sample_fields & PMUCTL_STACK_FIELDS) {
		info->user_registers = pmuctl_arch_registers;
		info->max_chain_depth = PMUCTL_MAX_CHAIN_DEPTH;
		info->max_user_stack = PMUCTL_MAX_RECORD_SIZE;
	}
}

static int check_fields(struct pmuctl_config *config)
{
	struct pmuctl_refusal *refusal = &config->refusal;
	u64 fields = config->sample_fields, registers = config->user_registers;
	u32 stack_size = config->user_stack_size;

	if (fields & ~known_fields())
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (fields & PMUCTL_SAMPLE_CALLCHAIN && config->chain_depth > PMUCTL_MAX_CHAIN_DEPTH)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_DEPTH, PMUCTL_MAX_CHAIN_DEPTH);
	if (fields & PMUCTL_SAMPLE_REGS_USER && (!registers || registers & ~pmuctl_arch_registers))
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_REGISTERS,
					  pmuctl_arch_registers);
	if (fields & PMUCTL_SAMPLE_STACK_USER &&
	    (!stack_size || stack_size % sizeof(u64) || stack_size > PMUCTL_MAX_RECORD_SIZE))
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_STACK_SIZE,
					  PMUCTL_MAX_RECORD_SIZE);
	return 0;
}

static u32 largest_sample(const struct pmuctl_format *format)
{
	/* The header, and every field's first word. */
	u32 words = 1 + hweight64(format->fields);

	if (format->fields & PMUCTL_SAMPLE_CALLCHAIN)
		words += NR_MARKERS + format->chain_depth;
	if (format->fields & PMUCTL_SAMPLE_REGS_USER)
		words += hweight64(format->user_registers);
	if (format->fields & PMUCTL_SAMPLE_STACK_USER)
		words += format->user_stack_size / sizeof(u64) + 1;
	return min_t(u32, words * sizeof(u64), PMUCTL_MAX_RECORD_SIZE);
}

int pmuctl_format_init(struct pmuctl_format *format, struct pmuctl_config *config)
{
	int err = check_fields(config);

	if (err)
		return err;
	*format = (struct pmuctl_format){
		.fields		 = config->sample_fields,
		.chain_depth	 = config->chain_depth ?: PMUCTL_DEFAULT_CHAIN_DEPTH,
		.user_registers	 = config->user_registers,
		.user_stack_size = config->user_stack_size,
		.has_user_chain	 = !(config->flags & PMUCTL_CONFIG_NO_USER_CHAIN),
	};
	format->largest = largest_sample(format);
	return 0;
}
