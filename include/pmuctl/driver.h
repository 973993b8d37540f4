/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a PMU driver implements and may call. A driver knows registers; tasks,
 * periods, wraps, rings and files are the core's.
 */
#ifndef PMUCTL_DRIVER_H
#define PMUCTL_DRIVER_H

#include <linux/cpumask.h>
#include <linux/list.h>
#include <linux/percpu.h>
#include <linux/types.h>

#include <uapi/pmuctl.h>

/* Raised whenever a layout here changes, that of pmuctl_pmu.core included. */
#define PMUCTL_DRIVER_VERSION	1

/* Counters are numbered by the driver, and sets of them are bit masks. */
#define PMUCTL_MAX_COUNTERS	64

/* Counts nanoseconds, so the core can sample it with a timer. */
#define PMUCTL_ENCODING_CLOCK		BIT(0)
/* Its count cannot tell user from kernel mode, and reveals neither. */
#define PMUCTL_ENCODING_MODELESS	BIT(1)
/* It reveals or affects more than the target, and so needs privilege. */
#define PMUCTL_ENCODING_SHARED		BIT(2)
/* It occupies the next counter too. Only the first is selected, anew at each start. */
#define PMUCTL_ENCODING_PAIRED		BIT(3)
/* It obeys PMUCTL_EVENT_HYPERVISOR, _NO_GUEST and _NO_HOST, which are else refused. */
#define PMUCTL_ENCODING_FILTERED	BIT(4)

struct pmuctl_bank;
struct pmuctl_pmu;
struct pt_regs;

/**
 * struct pmuctl_encoding - an event as its driver will program it
 * @config: the driver's own
 * @config1: likewise
 * @counters: those that can count it; 0 if it runs freely and needs none
 * @max_period: the farthest from an overflow that it can be written; 0 if that
 *	is half of the counter's range
 * @period_mask: low bits that must be clear in what is written
 * @min_period: the shortest period that it can sample; 0 means 1
 * @flags: PMUCTL_ENCODING_*
 */
struct pmuctl_encoding {
	u64 config;
	u64 config1;
	u64 counters;
	u64 max_period;
	u32 period_mask;
	u32 min_period;
	u32 flags;
};

/**
 * struct pmuctl_named_event - a raw event that users can ask for by name
 * @name: shorter than PMUCTL_NAME_SIZE
 * @unit: likewise. Optional.
 * @config: for struct pmuctl_event
 * @scale_numerator: a count is this many units,
 * @scale_denominator: divided by this. Neither is 0.
 */
struct pmuctl_named_event {
	const char *name;
	const char *unit;
	u64 config;
	u64 scale_numerator;
	u64 scale_denominator;
};

/**
 * struct pmuctl_field - a part of a raw event that users can set by name
 * @name: shorter than PMUCTL_NAME_SIZE
 * @config: its bits, which need not be side by side
 * @config1: likewise. Just one of the two is 0.
 */
struct pmuctl_field {
	const char *name;
	u64 config;
	u64 config1;
};

/**
 * struct pmuctl_obstacle - what stands in the way of a claim
 * @reason: PMUCTL_REASON_NONE if nothing does
 * @detail: as the reason defines it
 * @holders: pids in the caller's namespace, then zeros
 */
struct pmuctl_obstacle {
	enum pmuctl_reason reason;
	u64 detail;
	pid_t holders[PMUCTL_MAX_HOLDERS];
};

/**
 * struct pmuctl_pmu_ops - a driver's operations
 * @encode: translate an event, or say why not. It must not touch hardware. Users'
 *	rights rest on PMUCTL_EVENT_NO_USER and _NO_KERNEL: obey them, refuse them
 *	with PMUCTL_REASON_BAD_MODE, or set PMUCTL_ENCODING_MODELESS.
 * @find_obstacle: fill in what stands in the way of a claim. The core asks when
 *	a user does, and after a claim has failed. Optional.
 * @claim: take what all the PMU's CPUs share, before any of them. Optional.
 * @release: give that back, after them. Optional.
 * @claim_cpu: take one CPU's counters and leave them stopped. Both claims give
 *	-EBUSY if someone else has the hardware. With a wider scope, it is called
 *	for the first CPU of each domain. Optional.
 * @release_cpu: give them back as they were found; with a wider scope, when a
 *	domain's last CPU goes. Optional.
 * @select: make a stopped counter count this event.
 * @start: set each of these counters n to values[n], which fits its width, and
 *	start them together, with an interrupt at overflow. The second counter of
 *	a pair is in the set, but has no value; so too for @stop and @inspect.
 * @stop: stop them together, and store the value of each in values[n].
 * @read: a counter's value or, for an event that needs no counter, the event's
 *	own, in value_width bits.
 * @write: set a counter that has been started. Only for PMUCTL_PMU_INTERRUPTS.
 * @inspect: as @stop, but they run on. Both pass any counter that is no longer as
 *	it was programmed to pmuctl_pmu_spoil(). Optional: @read can stand in.
 * @reset: the registers may have lost power, in deep idle or while the system
 *	slept: leave them as @claim_cpu did. Without it, they are taken to keep
 *	their state in idle. So they are with a wider scope, where only @inspect
 *	can tell otherwise. Optional.
 *
 * The first six may sleep, and run on any CPU; @encode and the two that name a CPU
 * run with hotplug held off. The others run on a claimed CPU with interrupts off,
 * perhaps in an NMI, and never nest. With a wider scope they run on any CPU of
 * the domain, one at a time. A PMU with no counters needs only @read of those.
 */
struct pmuctl_pmu_ops {
	enum pmuctl_reason (*encode)(const struct pmuctl_pmu *pmu,
				     const struct pmuctl_event *event,
				     enum pmuctl_target target,
				     struct pmuctl_encoding *encoding);
	void (*find_obstacle)(struct pmuctl_pmu *pmu,
			      struct pmuctl_obstacle *obstacle);
	int (*claim)(struct pmuctl_pmu *pmu);
	void (*release)(struct pmuctl_pmu *pmu);
	int (*claim_cpu)(struct pmuctl_pmu *pmu, unsigned int cpu);
	void (*release_cpu)(struct pmuctl_pmu *pmu, unsigned int cpu);

	void (*select)(struct pmuctl_pmu *pmu, unsigned int counter,
		       const struct pmuctl_encoding *encoding);
	void (*start)(struct pmuctl_pmu *pmu, u64 counters, const u64 *values);
	void (*stop)(struct pmuctl_pmu *pmu, u64 counters, u64 *values);
	u64 (*read)(struct pmuctl_pmu *pmu, unsigned int counter,
		    const struct pmuctl_encoding *encoding);
	void (*write)(struct pmuctl_pmu *pmu, unsigned int counter, u64 value);
	void (*inspect)(struct pmuctl_pmu *pmu, u64 counters, u64 *values);
	void (*reset)(struct pmuctl_pmu *pmu);
};

/**
 * struct pmuctl_pmu - a PMU; constant while it is registered
 * @version: PMUCTL_DRIVER_VERSION. It stays the first field.
 * @flags: PMUCTL_PMU_*
 * @name: unique, and shorter than PMUCTL_NAME_SIZE
 * @method: how the hardware is held, for users to read. Optional.
 * @owner: the module that is pinned while the PMU is claimed
 * @ops: the driver
 * @cpus: those that it serves
 * @scope: which CPUs share the registers. If it is wider than the CPU, @flags
 *	must be 0.
 * @events: those that it has names for. Optional.
 * @nr_events: how many
 * @fields: those of its raw events. Optional.
 * @nr_fields: how many
 * @general: the counters for any event
 * @fixed: the counters for one event each
 * @general_width: their width in bits: 16 to 64
 * @fixed_width: likewise
 * @value_width: likewise, for events that need no counter; 0 means 64
 * @wrap_ms: the least time in which a register can wrap with no interrupt to
 *	tell of it; 0 if none can. The core polls four times as often.
 * @core: the core's; a driver leaves it alone
 */
struct pmuctl_pmu {
	u32 version;
	u32 flags;
	const char *name;
	const char *method;
	struct module *owner;
	const struct pmuctl_pmu_ops *ops;
	const struct cpumask *cpus;
	enum pmuctl_scope scope;
	const struct pmuctl_named_event *events;
	u32 nr_events;
	const struct pmuctl_field *fields;
	u32 nr_fields;
	u64 general;
	u64 fixed;
	u8 general_width;
	u8 fixed_width;
	u8 value_width;
	u32 wrap_ms;

	struct {
		struct pmuctl_bank __percpu *banks;
		struct list_head registered;
		struct list_head claimed;
		struct list_head domains;
		u32 id;
		u32 nr_claims;
		bool tried;
		u32 nr_dead;
		u32 dead_events;
		u64 dead_counters;
	} core;
};

static inline u64 pmuctl_pmu_counters(const struct pmuctl_pmu *pmu)
{
	return pmu->general | pmu->fixed;
}

/*
 * Fails with -EPROTO for another version, -EEXIST for a name that is taken,
 * -EBUSY for a second core or software PMU on one CPU, and -EINVAL for a
 * description that is not whole.
 */
int pmuctl_pmu_register(struct pmuctl_pmu *pmu);
/* For the owner's init or exit function, during which the PMU cannot be claimed. */
void pmuctl_pmu_unregister(struct pmuctl_pmu *pmu);

/*
 * Report that these counters of this CPU overflowed, after acknowledging them.
 * Freeze the whole PMU meanwhile, so that a group's counts stay in step and
 * leave the sample's cost out. The report may be late or spurious. Safe in an
 * NMI.
 */
void pmuctl_pmu_overflow(struct pmuctl_pmu *pmu, u64 counters,
			 struct pt_regs *regs);

/*
 * Then report the time that the whole handler took, so that the throttle knows.
 * Under a hypervisor, its accesses to registers are most of a sample's cost.
 * Returns how many of this CPU's next interrupts need no report.
 */
unsigned int pmuctl_report_interrupt(u64 nanoseconds);

/* For @claim_cpu: from now on, no event is to be given these counters. */
void pmuctl_pmu_retire(struct pmuctl_pmu *pmu, u64 counters);

/* Report that someone else has disturbed these counters of this CPU. Safe in an NMI. */
void pmuctl_pmu_spoil(struct pmuctl_pmu *pmu, u64 counters);

/* Count an interrupt on this CPU that no overflow explains. Safe in an NMI. */
void pmuctl_report_stray(void);

/*
 * A number below nr_cpu_ids that a claimed CPU shares with just the others of
 * its domain, for a driver to index its own state by.
 */
unsigned int pmuctl_pmu_domain(const struct pmuctl_pmu *pmu, unsigned int cpu);

#endif
