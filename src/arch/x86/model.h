/* SPDX-License-Identifier: GPL-2.0-only */
/* What one kind of x86 core has. */
#ifndef PMUCTL_X86_MODEL_H
#define PMUCTL_X86_MODEL_H

#include <linux/bits.h>

#include <pmuctl/driver.h>

#include "arch/x86/cpuid.h"

/* Counters are numbered as in the global registers. */
#define X86_FIRST_FIXED		32
#define X86_NR_COUNTERS		48
#define X86_GENERAL		GENMASK_ULL(X86_FIRST_FIXED - 1, 0)
#define X86_FIXED(n)		BIT_ULL(X86_FIRST_FIXED + (n))

/* The fields of an event select that both vendors have. */
#define X86_SELECT_EVENT	GENMASK_ULL(7, 0)
#define X86_SELECT_UMASK	GENMASK_ULL(15, 8)
#define X86_SELECT_USER		BIT_ULL(16)
#define X86_SELECT_KERNEL	BIT_ULL(17)
#define X86_SELECT_EDGE		BIT_ULL(18)
#define X86_SELECT_INTERRUPT	BIT_ULL(20)
#define X86_SELECT_ENABLE	BIT_ULL(22)
#define X86_SELECT_INVERT	BIT_ULL(23)
#define X86_SELECT_CMASK	GENMASK_ULL(31, 24)
#define X86_SELECT_CODE		(X86_SELECT_EVENT | X86_SELECT_UMASK)
#define X86_SELECT_COMMON	(X86_SELECT_CODE | X86_SELECT_EDGE | X86_SELECT_INVERT | \
				 X86_SELECT_CMASK)

/* Where the registers are. Without the global ones, each select starts its counter. */
struct x86_layout {
	u32 select;
	u32 counter;
	u32 fixed_counter;
	u32 stride;
	u32 control;
	u32 status;
	u32 acknowledge;
};

/* An interrupt masks LVTPC. Unmasked at the wrong point, it gives spurious NMIs. */
enum x86_unmask {
	X86_UNMASK_BEFORE_RESTART,
	X86_UNMASK_FIRST,
	X86_UNMASK_LAST,
	X86_UNMASK_NEVER,
};

struct x86_model;

typedef enum pmuctl_reason x86_encoder(const struct x86_model *model,
				       const struct pmuctl_event *event,
				       struct pmuctl_encoding *encoding);

struct x86_model {
	const char *name;		/* perf's */
	x86_encoder *encode;
	union {
		const struct intel_core *intel;
		const struct amd_core *amd;
	};
	const struct x86_layout *layout;
	const struct x86_layout *reservable;	/* the addresses that the kernel arbitrates */

	u64 counters;
	u64 lease_counter;		/* one of those, if perf is kept away by a lease */
	u8 general_width;
	u8 fixed_width;
	u64 select_fields;		/* that an event may set */
	const struct pmuctl_field *fields;	/* all of the vendor's; an empty one ends them */
	bool runs_guests;
	bool masks_lvtpc;
	enum x86_unmask unmask;

	/* Intel */
	u32 events;			/* the architectural ones that it has */
	u16 offcore_codes[2];		/* for counters 0 and 1; zero if there are none */
	bool narrow_writes;		/* a counter takes 32 bits, and extends their sign */
	bool leaks_to_sibling;
	bool needs_flush;

	/* AMD */
	bool is_assumed;		/* nothing in CPUID tells of the legacy counters */
};

/* What users can ask for by name. */
struct x86_names {
	struct pmuctl_named_event events[12];
	struct pmuctl_field fields[12];
};

static inline u64 x86_usable_counters(const struct x86_model *model)
{
	return model->counters & ~model->lease_counter;
}

static inline bool x86_is_same_core(const struct x86_model *a, const struct x86_model *b)
{
	return a->name == b->name && a->intel == b->intel && a->layout == b->layout &&
	       a->counters == b->counters && a->general_width == b->general_width &&
	       a->fixed_width == b->fixed_width;
}

/* These return false if there is no PMU that we can drive. The first asks this CPU. */
bool pmuctl_x86_probe(struct x86_model *model);
bool pmuctl_intel_decode(const struct x86_facts *facts, struct x86_model *model);
bool pmuctl_amd_decode(const struct x86_facts *facts, struct x86_model *model);

#endif
