/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An x86 PMU for QEMU, which has none. It follows the rules of the hardware, and
 * its test is that Linux's own driver works on it. Only glue.c, sleep.c and
 * retire.h know QEMU.
 */
#ifndef EMULATED_PMU_H
#define EMULATED_PMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PMU_BIT(n)	(1ULL << (n))
#define PMU_MASK(width)	(PMU_BIT(width) - 1)

/* Counters are numbered as in the global registers. */
#define FIRST_FIXED	32
#define MAX_COUNTERS	48

/* The fields of an event select that both vendors have. */
#define SELECT_USER	PMU_BIT(16)
#define SELECT_KERNEL	PMU_BIT(17)
#define SELECT_INT	PMU_BIT(20)
#define SELECT_ENABLE	PMU_BIT(22)
#define SELECT_INVERT	PMU_BIT(23)
#define SELECT_CMASK(select) ((select) >> 24 & 0xff)

enum ring { RING_KERNEL, RING_USER, NR_RINGS };
enum source { INSTRUCTIONS, BRANCHES, NR_RETIRED, CYCLES = NR_RETIRED };
enum outcome { NOT_OURS, DONE, FAULT };
enum { EAX, EBX, ECX, EDX };

/* An event occurs so many times per so many of its source; never, if times is 0. */
struct rate {
	enum source source;
	unsigned int times;
	unsigned int per;
};

struct counter {
	uint64_t value;
	uint64_t select;	/* made up for a fixed counter */
	struct rate rate;	/* as it is programmed now */
	uint64_t seen;		/* of the event's total, at the last update */
	uint64_t interrupt_at;	/* in instructions; 0 if none is on its way */
};

struct energy_domain {
	uint32_t msr;
	unsigned int watts;	/* in the first package; the nth draws n times as much */
	unsigned int shift;	/* a count is 2^-shift joules; 0 for the unit register's */
};

struct pmu;

struct vendor {
	void (*cpuid)(const struct pmu *pmu, uint32_t leaf, uint32_t subleaf, uint32_t *regs);
	enum outcome (*access)(struct pmu *pmu, uint32_t msr, uint64_t *value, bool write);
	struct rate (*rate_of)(const struct pmu *pmu, unsigned int counter);
	/* Optional: whether the next counter holds 16 more bits of this one. */
	bool (*is_paired)(const struct pmu *pmu, unsigned int counter);
	uint32_t unit_msr;
	unsigned int energy_shift;
	bool masks_lvtpc;
};

struct model {
	const char *name;
	const struct vendor *vendor;
	unsigned int version;		/* AMD: 0 legacy, 1 PERFCTR_CORE, 2 PerfMonV2 */
	unsigned int width;
	uint64_t general;
	uint64_t fixed;			/* from bit 0 */
	bool full_width;
	bool has_pairs;
	bool never_counts;
	uint32_t missing_events;	/* as in CPUID 0xa */
	uint32_t core_type;		/* as in CPUID 0x1a */
	const struct model *odd_cpus;	/* a hybrid's other kind of core */
	const struct energy_domain *energy;
};

/* One CPU's. */
struct pmu {
	const struct model *model;
	const struct model *smallest;	/* of a hybrid's two; else the same */
	uint64_t (*retired)[NR_RETIRED];	/* by ring; the translator counts them */
	unsigned int package;
	uint32_t random;
	uint64_t control;
	uint64_t status;
	uint64_t fixed_control;
	uint64_t offcore[2];
	struct counter counters[MAX_COUNTERS];
};

extern const struct vendor pmu_intel, pmu_amd;

static inline uint64_t pmu_counters(const struct model *model)
{
	return model->general | model->fixed << FIRST_FIXED;
}

static inline bool pmu_has(const struct pmu *pmu, uint64_t counter)
{
	return counter < MAX_COUNTERS && pmu_counters(pmu->model) & PMU_BIT(counter);
}

/* An ordinary register, which faults if a bit outside allowed is written. */
static inline enum outcome pmu_register(uint64_t *stored, uint64_t allowed, uint64_t *value,
					bool write)
{
	if (write && *value & ~allowed)
		return FAULT;
	if (write)
		*stored = *value;
	else
		*value = *stored;
	return DONE;
}

static inline enum outcome pmu_read_only(uint64_t stored, uint64_t *value, bool write)
{
	return write ? FAULT : pmu_register(&stored, 0, value, false);
}

/* models.c; it returns false for an unknown name. */
bool pmu_init(struct pmu *pmu, const char *name, unsigned int cpu);

/* counters.c */
enum outcome pmu_access(struct pmu *pmu, uint32_t msr, uint64_t *value, bool write);
enum outcome pmu_rdpmc(struct pmu *pmu, uint32_t index, uint64_t *value);
/* Whether to signal the APIC now. No interrupt is late past a halt. */
bool pmu_take_interrupt(struct pmu *pmu, bool halting);
/* The number of instructions at which to ask that again. */
uint64_t pmu_deadline(const struct pmu *pmu);
/* Does what firmware does to the boot CPU at a wake-up. */
void pmu_run_firmware(struct pmu *pmu);

/* energy.c */
enum outcome pmu_access_energy(const struct pmu *pmu, uint32_t msr, uint64_t *value, bool write);

/* glue.c: the guest's nanoseconds since the power last came on. */
uint64_t pmu_clock(void);

#endif
