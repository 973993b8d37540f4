/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The ABI of /dev/pmuctl, and its reference.
 *
 * Each open of the device is a monitor: a list of events, its targets and its
 * rings. Monitors are independent and share the counters. The usual order is
 *
 *	INFO, CONFIGURE, [ATTACH], [mmap], START, STOP, READ, close
 *
 * A monitor has the rights of whoever opened it.
 *
 * Every argument begins with its own size, so that it can grow. A caller may
 * pass a longer structure than the module knows if the excess is zero (else
 * E2BIG), and the module fills in no more than the caller has room for. Array
 * elements grow the same way, by the stride that is passed with the array.
 * Reserved fields and unknown flags must be zero. Pointers are __u64, and the
 * layout is the same for 32-bit callers. An unknown command gives ENOTTY.
 */
#ifndef _UAPI_PMUCTL_H
#define _UAPI_PMUCTL_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PMUCTL_DEVICE		"/dev/pmuctl"

/* Ask for INFO first and check these: another module uses the same node. */
#define PMUCTL_MAGIC		0x6c7463756d70ULL	/* "pmuctl" */
#define PMUCTL_ABI_VERSION	1

#define PMUCTL_IOC_TYPE		0xB9
#define PMUCTL_IOC_INFO		_IO(PMUCTL_IOC_TYPE, 0x40) /* pmuctl_info */
#define PMUCTL_IOC_PMU_INFO	_IO(PMUCTL_IOC_TYPE, 0x41) /* pmuctl_pmu_info */
#define PMUCTL_IOC_CONFIGURE	_IO(PMUCTL_IOC_TYPE, 0x42) /* pmuctl_config */
#define PMUCTL_IOC_ATTACH	_IO(PMUCTL_IOC_TYPE, 0x43) /* pmuctl_attach */
#define PMUCTL_IOC_START	_IO(PMUCTL_IOC_TYPE, 0x44) /* pmuctl_selection, or 0 */
#define PMUCTL_IOC_STOP		_IO(PMUCTL_IOC_TYPE, 0x45) /* likewise */
#define PMUCTL_IOC_RESET	_IO(PMUCTL_IOC_TYPE, 0x46) /* likewise */
#define PMUCTL_IOC_READ		_IO(PMUCTL_IOC_TYPE, 0x47) /* pmuctl_read */
#define PMUCTL_IOC_READ_LEDGER	_IO(PMUCTL_IOC_TYPE, 0x48) /* pmuctl_read */
#define PMUCTL_IOC_EVENT_INFO	_IO(PMUCTL_IOC_TYPE, 0x49) /* pmuctl_event_info */
#define PMUCTL_IOC_SNAPSHOT	_IO(PMUCTL_IOC_TYPE, 0x4a) /* pmuctl_selection, or 0 */
#define PMUCTL_IOC_READ_TASKS	_IO(PMUCTL_IOC_TYPE, 0x4b) /* pmuctl_read */
#define PMUCTL_IOC_DIRECT	_IO(PMUCTL_IOC_TYPE, 0x4c) /* pmuctl_direct_request */

/*
 * Refusals
 *
 * Each reason is listed with the errno that comes with it, and with the
 * meaning of pmuctl_refusal.detail where it has one.
 */
enum pmuctl_reason {
	PMUCTL_REASON_NONE		= 0,
	/* EINVAL: an unknown flag or type, or a reserved field that is set */
	PMUCTL_REASON_MALFORMED		= 1,
	/* EALREADY: the monitor is configured already */
	PMUCTL_REASON_CONFIGURED	= 2,
	/* EINVAL: this needs a monitor that is configured for tasks */
	PMUCTL_REASON_NOT_FOR_TASKS	= 3,
	/* ERANGE: no events, or too many; detail is the limit */
	PMUCTL_REASON_EVENT_LIMIT	= 4,
	/* ERANGE: no tasks, or too many; detail is the limit */
	PMUCTL_REASON_TASK_LIMIT	= 5,
	/* ENXIO: the set of CPUs is empty */
	PMUCTL_REASON_NO_CPUS		= 6,
	/* ENXIO: CPU number detail is absent or offline */
	PMUCTL_REASON_BAD_CPU		= 7,
	/* ENODEV: no PMU on the chosen CPUs takes this type of event */
	PMUCTL_REASON_NO_PMU		= 8,
	/* ENOENT: the PMU does not have this event, or it does not count there */
	PMUCTL_REASON_NO_EVENT		= 9,
	/* EINVAL: config sets bits that the PMU does not have or allow */
	PMUCTL_REASON_BAD_CONFIG	= 10,
	/* EOPNOTSUPP: the event cannot be limited to these modes */
	PMUCTL_REASON_BAD_MODE		= 11,
	/* EOPNOTSUPP: the event can be counted, but not sampled */
	PMUCTL_REASON_NO_SAMPLING	= 12,
	/* ERANGE: the period is too short; detail is the least */
	PMUCTL_REASON_SHORT_PERIOD	= 13,
	/* ERANGE: the period is too long; detail is the most */
	PMUCTL_REASON_LONG_PERIOD	= 14,
	/* ERANGE: the frequency is zero or too high; detail is the most */
	PMUCTL_REASON_BAD_FREQUENCY	= 15,
	/* EINVAL: the group spans two hardware PMUs */
	PMUCTL_REASON_MIXED_GROUP	= 16,
	/* ENOSPC: the group would not fit even an empty PMU */
	PMUCTL_REASON_LARGE_GROUP	= 17,
	/* EINVAL: ring_pages is not a power of two up to detail */
	PMUCTL_REASON_BAD_RING		= 18,
	/* EINVAL: the watermark is above detail */
	PMUCTL_REASON_BAD_WATERMARK	= 19,
	/* ENOMEM: the rings exceed the user's limit of detail bytes */
	PMUCTL_REASON_RING_MEMORY	= 20,
	/* ENOMEM */
	PMUCTL_REASON_NO_MEMORY		= 21,
	/* EACCES: kernel mode needs CAP_PERFMON or CAP_SYS_ADMIN */
	PMUCTL_REASON_KERNEL_DENIED	= 22,
	/* EACCES: so do whole CPUs */
	PMUCTL_REASON_CPUS_DENIED	= 23,
	/* EACCES: no proof that the opener may trace the task */
	PMUCTL_REASON_TASK_DENIED	= 24,
	/* EPERM: lockdown forbids samples of the kernel */
	PMUCTL_REASON_LOCKDOWN		= 25,
	/* ESRCH: there is no such task, or it has exited */
	PMUCTL_REASON_NO_TASK		= 26,
	/* EBUSY: perf has the counters; detail is the first of PMU_INFO's holders, or 0 */
	PMUCTL_REASON_PERF_BUSY		= 27,
	/* EIO: the driver could not claim its PMU; detail is its errno */
	PMUCTL_REASON_CLAIM_FAILED	= 28,
	/* EOPNOTSUPP: the kernel lacks a hook that this needs, or blocks it */
	PMUCTL_REASON_NO_HOOK		= 29,
	/* ERANGE: over detail events of unprivileged monitors on one task */
	PMUCTL_REASON_BUSY_TASK		= 30,
	/* EBUSY: the NMI watchdog has the counters; detail is why parking failed */
	PMUCTL_REASON_WATCHDOG_BUSY	= 31,
	/* EBUSY: firmware, or a tool that writes registers, counts on CPU detail */
	PMUCTL_REASON_FIRMWARE_BUSY	= 32,
	/* ENODEV: its counters were tried at the first claim, and all stood still */
	PMUCTL_REASON_NOT_COUNTING	= 33,
	/* EOPNOTSUPP: on this model, the driver does not know where it can count */
	PMUCTL_REASON_UNKNOWN_MODEL	= 34,
	/* EACCES: the event reaches past the target, which needs the right to CPUs */
	PMUCTL_REASON_SHARED_DENIED	= 35,
	/* ENXIO: the event names a PMU that does not serve CPU number detail */
	PMUCTL_REASON_FOREIGN_CPU	= 36,
	/* EBADF: cgroup_fd is not a directory of cgroup v2 */
	PMUCTL_REASON_BAD_CGROUP	= 37,
	/* EOPNOTSUPP: an event of a wider scope cannot be limited to a cgroup */
	PMUCTL_REASON_NOT_BY_CGROUP	= 38,
	/* ERANGE: rotation_us is out of range; detail is the nearest that is not */
	PMUCTL_REASON_BAD_ROTATION	= 39,
	/* ERANGE: chain_depth is above detail */
	PMUCTL_REASON_BAD_DEPTH		= 40,
	/* EINVAL: user_registers is empty, or has bits outside the mask detail */
	PMUCTL_REASON_BAD_REGISTERS	= 41,
	/* EINVAL: user_stack_size is not a multiple of 8 from 8 to detail */
	PMUCTL_REASON_BAD_STACK_SIZE	= 42,
	/* ERANGE: the largest sample or reading would not fit; detail is the least ring_pages */
	PMUCTL_REASON_SMALL_RING	= 43,
	/* ERANGE: interval_ns is out of range; detail is the nearest that is not */
	PMUCTL_REASON_BAD_INTERVAL	= 44,
	/* EACCES: direct reads need PMUCTL_RIGHT_DIRECT */
	PMUCTL_REASON_DIRECT_DENIED	= 45,
	/* EOPNOTSUPP: these events, or this machine, cannot be read directly */
	PMUCTL_REASON_NOT_DIRECT	= 46,
	/* EBUSY: a monitor with direct reads follows one thread, and has never had another */
	PMUCTL_REASON_ONE_THREAD	= 47,
	/* EDQUOT: the user has detail monitors configured already */
	PMUCTL_REASON_MONITOR_LIMIT	= 48,
	/* EDQUOT: the user's monitors would take over detail bytes, without their rings */
	PMUCTL_REASON_MEMORY_LIMIT	= 49,
	/* ERANGE: over detail unprivileged monitors on one task */
	PMUCTL_REASON_CROWDED_TASK	= 50,
};

#define PMUCTL_NO_INDEX		(-1)

/* It lies inside other structures, and so never grows. */
struct pmuctl_refusal {
	__u32 reason;		/* enum pmuctl_reason; expect new ones */
	__s32 index;		/* the event or task, or PMUCTL_NO_INDEX */
	__u64 detail;
};

/*
 * INFO: versions, features and limits. All but size is output.
 */
#define PMUCTL_FEATURE_TASKS	(1ULL << 0)	/* PMUCTL_TARGET_TASKS */
#define PMUCTL_FEATURE_SIDEBAND	(1ULL << 1)	/* PMUCTL_CONFIG_SIDEBAND */
#define PMUCTL_FEATURE_CGROUPS	(1ULL << 2)	/* PMUCTL_EVENT_CGROUP */
#define PMUCTL_FEATURE_BY_TASK	(1ULL << 3)	/* PMUCTL_CONFIG_BY_TASK */
#define PMUCTL_FEATURE_INTERVALS (1ULL << 4)	/* pmuctl_config.interval_ns */
#define PMUCTL_FEATURE_DIRECT	(1ULL << 5)	/* PMUCTL_IOC_DIRECT */
#define PMUCTL_FEATURE_MAPS	(1ULL << 6)	/* else side-band needs PMUCTL_CONFIG_NO_MAPS */
#define PMUCTL_FEATURE_HOTPLUG	(1ULL << 7)	/* CPUs can go offline, and are followed */

#define PMUCTL_RIGHT_KERNEL	(1U << 0)	/* may measure kernel mode */
#define PMUCTL_RIGHT_CPUS	(1U << 1)	/* may measure whole CPUs */
#define PMUCTL_RIGHT_ANY_TASK	(1U << 2)	/* attaches without proof */
#define PMUCTL_RIGHT_DIRECT	(1U << 3)	/* may read counters directly */

#define PMUCTL_STATUS_WATCHDOG_PARKED (1U << 0)

#define PMUCTL_NAME_SIZE	32

struct pmuctl_info {
	__u32 size;
	__u32 abi_version;	/* changes only if old programs would break */
	__u64 magic;
	char version[PMUCTL_NAME_SIZE];	/* the module's release */
	__u64 features;
	__u64 sample_fields;	/* the PMUCTL_SAMPLE_* that it has */
	__u32 rights;		/* of this monitor */
	__u32 nr_cpus;		/* every CPU number is below this */
	__u32 max_events;	/* of a monitor */
	__u32 max_tasks;	/* alive in a monitor */
	__u32 max_ring_pages;
	__u32 max_sample_rate;	/* a second, on a CPU; more is throttled */
	__u32 status;
	__u32 reserved;
	/* For pmuctl_config; each is 0 if sample_fields lacks its field. */
	__u64 user_registers;	/* all that this machine has */
	__u32 max_chain_depth;
	__u32 max_user_stack;
	__u32 max_cpus;		/* that a kernel may be built for */
	/* For all the monitors of the opener's user. These were fixed at the open. */
	__u32 max_monitors;	/* that are configured; all ones if there is no limit */
	__u64 max_memory;	/* bytes in the kernel, without the rings */
	__u64 max_ring_memory;	/* bytes, with each ring's first page */
	/* For all unprivileged monitors on one task */
	__u32 max_task_events;
	__u32 max_task_monitors;
};

/*
 * PMU_INFO: describes the PMU with the lowest id that is not below the id
 * passed in, or gives ENOENT. Start at 0 and pass id + 1 to list them all.
 *
 * A set of CPUs is an array of bytes, with CPU n at bit n % 8 of byte n / 8.
 *
 * A PMU with a wider scope than the CPU counts once in each domain that holds
 * one of the monitor's CPUs. It counts all that happens there while the monitor
 * is started, even if the target is tasks. A domain goes with one of those CPUs
 * for the monitor's whole life: in rows by CPU, and in selections.
 */
enum pmuctl_scope {			/* which CPUs share one count */
	PMUCTL_SCOPE_CPU		= 0,
	PMUCTL_SCOPE_CORE		= 1,
	PMUCTL_SCOPE_CLUSTER		= 2,
	PMUCTL_SCOPE_DIE		= 3,
	PMUCTL_SCOPE_PACKAGE		= 4,
	PMUCTL_SCOPE_SYSTEM		= 5,
};

#define PMUCTL_PMU_CORE		(1U << 0)	/* takes the generic events */
#define PMUCTL_PMU_SOFTWARE	(1U << 1)	/* takes the software events */
#define PMUCTL_PMU_INTERRUPTS	(1U << 2)	/* its counters can sample */

/* Leave the obstacle out: to find one can take an IPI to each CPU. */
#define PMUCTL_PMU_INFO_BRIEF	(1U << 0)

#define PMUCTL_MAX_HOLDERS	16

struct pmuctl_pmu_info {
	__u32 size;
	__u32 id;		/* in and out; never 0, never reused */
	__u64 cpus;		/* in: where to put the CPUs served, or 0 */
	__u32 cpus_size;	/* in: bytes at cpus; ERANGE if too few */
	__u32 flags;
	char name[PMUCTL_NAME_SIZE];
	char method[PMUCTL_NAME_SIZE];	/* how it is held; may be empty */
	__u32 scope;		/* enum pmuctl_scope */
	__u32 nr_monitors;	/* that hold it now */
	__u16 nr_general;	/* counters for any event */
	__u16 general_width;	/* in bits */
	__u16 nr_fixed;		/* counters for one event each */
	__u16 fixed_width;
	struct pmuctl_refusal obstacle;	/* what a claim would meet now */
	/* For PERF_BUSY: those of the processes that the opener could measure, then zeros */
	__s32 holders[PMUCTL_MAX_HOLDERS];
	__u32 options;		/* in: PMUCTL_PMU_INFO_* */
	/* Further counters, which did not move when they were tried at the first claim */
	__u32 nr_dead;
};

/*
 * EVENT_INFO: describes one of the events that a PMU has its own name for, or
 * gives ENOENT. Count index up from 0 to list them all.
 *
 * With PMUCTL_EVENT_INFO_FIELDS it describes the fields of the PMU's raw events
 * instead. A field's value fills the bits that are set in config, or else in
 * config1, from the lowest up.
 */
#define PMUCTL_EVENT_INFO_FIELDS (1U << 0)

struct pmuctl_event_info {
	__u32 size;
	__u32 pmu;		/* in */
	__u32 index;		/* in */
	__u32 type;		/* with config and config1, for struct pmuctl_event */
	__u64 config;
	/* A count times scale_numerator / scale_denominator is in unit. */
	__u64 scale_numerator;
	__u64 scale_denominator;
	char name[PMUCTL_NAME_SIZE];
	char unit[PMUCTL_NAME_SIZE];	/* may be empty */
	__u64 config1;
	__u32 options;		/* in: PMUCTL_EVENT_INFO_* */
	__u32 reserved;
};

/*
 * CONFIGURE: checks the events as a whole, claims the hardware and makes the
 * rings. It succeeds once; the monitor is then stopped. After a refusal
 * nothing is held, and the call may be made again.
 *
 * Types and configs have the values of <linux/perf_event.h>. Page faults are
 * those of getrusage(2). Hardware events include the time in a KVM guest.
 *
 * Counters go to the pinned groups of CPUs and cgroups, then to those of tasks,
 * then to the other groups in the same order. Among pinned groups the older
 * monitor's comes first. The others take turns if they do not all fit.
 *
 * An event that names its PMU counts on that PMU's CPUs. If a set of CPUs is
 * given, the PMU must serve them all.
 */
enum pmuctl_type {
	PMUCTL_TYPE_HARDWARE		= 0,	/* PERF_COUNT_HW_* */
	PMUCTL_TYPE_SOFTWARE		= 1,	/* PERF_COUNT_SW_* */
	PMUCTL_TYPE_CACHE		= 3,	/* as PERF_TYPE_HW_CACHE */
	PMUCTL_TYPE_RAW			= 4,	/* the PMU's own encoding */
};

#define PMUCTL_EVENT_NO_USER	(1U << 0)	/* leave user mode out */
#define PMUCTL_EVENT_NO_KERNEL	(1U << 1)	/* leave kernel mode out */
/* Joins the group of the event before. A group counts whole or not at all. */
#define PMUCTL_EVENT_GROUPED	(1U << 2)
/* period is in samples for each second that the target runs. */
#define PMUCTL_EVENT_FREQUENCY	(1U << 3)
/* On NO_PMU, NO_EVENT or NOT_COUNTING, go on and read the event as UNSUPPORTED. */
#define PMUCTL_EVENT_OPTIONAL	(1U << 4)
/* On a group's first event: the group takes no turns, and is EVICTED if it must yield. */
#define PMUCTL_EVENT_PINNED	(1U << 5)
/* On a group's first event: no other group has a counter of its PMU meanwhile. */
#define PMUCTL_EVENT_EXCLUSIVE	(1U << 6)
/*
 * For PMUCTL_TARGET_CPUS: count only while a task of the cgroup or of a
 * descendant runs. A group's events must agree on this, and on cgroup_fd.
 * Events of one cgroup cost least if they are side by side.
 */
#define PMUCTL_EVENT_CGROUP	(1U << 7)
/*
 * A hypervisor with a mode of its own, as at Arm's EL2, is counted if kernel
 * mode is. The first of these leaves it out all the same. The second, which
 * needs NO_KERNEL, counts it all the same.
 */
#define PMUCTL_EVENT_NO_HYPERVISOR (1U << 8)
#define PMUCTL_EVENT_HYPERVISOR	(1U << 9)
/* Leave out the time in guests, or all the other time. Few PMUs can: see BAD_MODE. */
#define PMUCTL_EVENT_NO_GUEST	(1U << 10)
#define PMUCTL_EVENT_NO_HOST	(1U << 11)

struct pmuctl_event {
	__u32 type;		/* enum pmuctl_type */
	__u32 pmu;		/* an id, or 0: all that take the type, summed */
	__u64 config;
	__u64 config1;		/* for PMUs with a second event register */
	__u64 period;		/* events between samples; 0 only counts */
	__u32 flags;
	__s32 cgroup_fd;	/* its open directory, or 0 without the flag */
	/*
	 * If not 0, it may use only these of the counters that its driver would
	 * give it. On x86, bit n is general counter n, and bit 32 + n is fixed
	 * counter n. A caller who sets this knows the event, so UNKNOWN_MODEL
	 * does not apply.
	 */
	__u64 counters;
};

enum pmuctl_target {
	PMUCTL_TARGET_CPUS		= 1,	/* all that runs on the CPUs */
	PMUCTL_TARGET_TASKS		= 2,	/* attached tasks, on the CPUs */
};

/* Only check the request: claim nothing, and stay unconfigured. */
#define PMUCTL_CONFIG_CHECK	(1U << 0)
/*
 * Write MMAP2, COMM, FORK and EXIT records, also while stopped. If an event
 * samples kernel mode, a module that is loaded gives an MMAP2 of its text too,
 * with PERF_RECORD_MISC_KERNEL, pid -1 and the name "[module]".
 */
#define PMUCTL_CONFIG_SIDEBAND	(1U << 1)
/*
 * If the NMI watchdog holds the counters, turn it off until the last monitor
 * has given them back. The caller itself must be allowed to write its sysctl.
 * Meanwhile, callers without CAP_PERFMON or CAP_SYS_ADMIN still get WATCHDOG_BUSY.
 */
#define PMUCTL_CONFIG_PARK_WATCHDOG (1U << 2)
/* Call chains hold only their kernel part, as with exclude_callchain_user. */
#define PMUCTL_CONFIG_NO_USER_CHAIN (1U << 3)
/* poll also gives POLLIN while an MMAP2 is unread, so that its file can be opened in time. */
#define PMUCTL_CONFIG_WAKE_ON_MAP (1U << 4)
/*
 * Side-band has private, read-only mappings of files too, marked with
 * PERF_RECORD_MISC_MMAP_DATA. perf finds unwind tables only through those.
 */
#define PMUCTL_CONFIG_READ_ONLY_MAPS (1U << 5)
/* For PMUCTL_TARGET_TASKS: keep each task's counts too, which costs a read at its switches. */
#define PMUCTL_CONFIG_BY_TASK	(1U << 6)
/* Side-band has no MMAP2 of tasks, and so needs no kprobe. */
#define PMUCTL_CONFIG_NO_MAPS	(1U << 7)

/* What a sample holds. The values and the layout are those of PERF_SAMPLE_*. */
#define PMUCTL_SAMPLE_IP	(1ULL << 0)
#define PMUCTL_SAMPLE_TID	(1ULL << 1)	/* 0 outside the opener's namespace */
#define PMUCTL_SAMPLE_TIME	(1ULL << 2)	/* CLOCK_MONOTONIC */
#define PMUCTL_SAMPLE_CALLCHAIN	(1ULL << 5)
#define PMUCTL_SAMPLE_CPU	(1ULL << 7)
#define PMUCTL_SAMPLE_PERIOD	(1ULL << 8)	/* the sample's weight */
#define PMUCTL_SAMPLE_REGS_USER	(1ULL << 12)
#define PMUCTL_SAMPLE_STACK_USER (1ULL << 13)
#define PMUCTL_SAMPLE_IDENTIFIER (1ULL << 16)	/* the event's index + 1 */

/*
 * Three fields vary in length, and end a sample in this order:
 *
 *	CALLCHAIN	__u64 nr, entries[nr];
 *	REGS_USER	__u64 abi, values[one for each bit of user_registers];
 *	STACK_USER	__u64 size; char data[size]; __u64 dyn_size;
 *
 * A chain is PERF_CONTEXT_KERNEL and kernel addresses, then PERF_CONTEXT_USER
 * and user addresses; either part may be absent. Each begins where its mode was
 * interrupted, and goes on with return addresses. Only a sample in kernel mode
 * has a kernel part. No address ever has the value of a marker.
 *
 * abi is a PERF_SAMPLE_REGS_ABI_*. If it is NONE, as for a kernel thread, no
 * values follow. The stack is copied from the user's stack pointer up. size is
 * what could be read and fits a record, so it may be below user_stack_size;
 * dyn_size repeats it, and is absent if it is 0.
 */
#define PMUCTL_DEFAULT_CHAIN_DEPTH 127

struct pmuctl_config {
	__u32 size;
	__u32 flags;
	struct pmuctl_refusal refusal;	/* out */
	__u64 events;		/* struct pmuctl_event[nr_events] */
	__u32 nr_events;
	__u32 event_size;
	__u64 cpus;		/* a set of CPUs, or 0 for all */
	__u32 cpus_size;
	__u32 target;		/* enum pmuctl_target */
	__u64 sample_fields;
	__u32 ring_pages;	/* on each CPU; for samples, side-band and intervals */
	__u32 watermark;	/* bytes, at most half a ring; 0 is a quarter */
	/* The length of a turn; 0 is 4,000. Monitors that meet use their shortest. */
	__u32 rotation_us;
	__u32 reserved;
	/* Each of these is ignored without its sample field. */
	__u64 user_registers;	/* bit n is register n of <asm/perf_regs.h> */
	__u32 chain_depth;	/* addresses, not markers, in all; 0 is the default */
	__u32 user_stack_size;	/* bytes */
	/* Write a struct pmuctl_reading_record this often: 100 us to a day, or 0 for never. */
	__u64 interval_ns;
};

/*
 * ATTACH: adds tasks to a PMUCTL_TARGET_TASKS monitor, at any time. A task
 * that is named twice counts once, and its counts stay when it exits. After a
 * refusal, the tasks before the refused one remain attached.
 *
 * Without PMUCTL_RIGHT_ANY_TASK, a task of another process needs proof that
 * the opener may trace it: a descriptor of its /proc/PID/auxv, opened with the
 * same credentials as the device. A process that was given the monitor may
 * attach itself if the opener could trace it. Such a monitor loses a task that
 * gains privilege or turns non-dumpable, and becomes INCOMPLETE. That does not
 * hold for the program that opened it, nor for its forks until they exec.
 */
#define PMUCTL_TASK_PROCESS	(1U << 0)	/* all its threads, new ones too */
#define PMUCTL_TASK_INHERIT	(1U << 1)	/* all tasks that it creates */
#define PMUCTL_TASK_ON_EXEC	(1U << 2)	/* from its next exec */
#define PMUCTL_TASK_PROOF	(1U << 3)	/* proof_fd is valid */

struct pmuctl_task {
	__s32 pid;		/* in the opener's namespace; 0 is the caller */
	__u32 flags;
	__s32 proof_fd;
	__u32 reserved;
};

struct pmuctl_attach {
	__u32 size;
	__u32 flags;		/* none yet */
	struct pmuctl_refusal refusal;	/* out */
	__u64 tasks;		/* struct pmuctl_task[nr_tasks] */
	__u32 nr_tasks;
	__u32 task_size;
};

/*
 * START and STOP act on all events and targets, and may be repeated. RESET
 * makes the counts and times of READ begin again at zero; it does not touch
 * sampling or the ledger. SNAPSHOT fetches the counts for a later READ. Before
 * CONFIGURE, these and the reads give ENODATA.
 *
 * Each interrupts a CPU once at most, all at the same time, and only if that
 * CPU has work to do. A caller who selects just the CPU that it runs on
 * interrupts none. CPUs that the monitor does not have are ignored; if that
 * leaves none, the error is ENXIO.
 */
struct pmuctl_selection {
	__u32 size;
	__u32 cpus_size;
	__u64 cpus;		/* a set of CPUs, or 0 for all */
};

/*
 * READ gives a row of struct pmuctl_value, one for each event, in the order of
 * the configuration: the sum over the selected CPUs, or a row for each of them.
 * It returns the number of rows, or ENOSPC.
 *
 * With PMUCTL_CONFIG_BY_TASK, and no set of CPUs, there can be a row for each
 * task instead. Those are in the order in which the monitor came to follow them,
 * and a task keeps its row when it exits. An event of a wider scope than the CPU
 * is UNSUPPORTED there. Once max_tasks have had a row, no more are followed.
 * Such a monitor's RESET takes no set of CPUs. Unless it is stopped first, the
 * rows may lack what was counted during that call, which the total has.
 */
enum pmuctl_state {			/* expect new ones, and do not use their counts */
	PMUCTL_STATE_EXACT		= 1,
	/* It waited for a counter: time_running is below time_enabled. */
	PMUCTL_STATE_SCALED		= 2,
	/* Some of the target could not be followed or counted, so the count is low, or 0. */
	PMUCTL_STATE_INCOMPLETE		= 3,
	/* It has not run, so there is no count. */
	PMUCTL_STATE_NEVER_SCHEDULED	= 4,
	/* Something else disturbed the counter; do not use the count. */
	PMUCTL_STATE_SPOILED		= 5,
	PMUCTL_STATE_UNSUPPORTED	= 6,
	/*
	 * Its pinned group lost its counters on some CPU, or never got them; do
	 * not use the count. At the next START it tries again.
	 */
	PMUCTL_STATE_EVICTED		= 7,
};

#define PMUCTL_ROW_TOTAL	0xffffffffU

struct pmuctl_value {
	__u64 count;		/* as counted, never scaled */
	__u64 time_enabled;	/* ns that targets ran while started */
	__u64 time_running;	/* the part of that in which it counted */
	__u32 state;		/* enum pmuctl_state */
	__u32 row;		/* the CPU, the thread's id, or PMUCTL_ROW_TOTAL */
	/* count, scaled up to time_enabled on each CPU by that CPU's own times */
	__u64 estimate;
};

enum pmuctl_rows {
	PMUCTL_ROWS_TOTAL		= 0,
	PMUCTL_ROWS_BY_CPU		= 1,
	PMUCTL_ROWS_BY_TASK		= 2,
};

/* Fetch nothing: give what the last SNAPSHOT, READ or RESET of each CPU saw. */
#define PMUCTL_READ_SNAPSHOT	(1U << 0)

struct pmuctl_read {
	__u32 size;
	__u32 rows;		/* enum pmuctl_rows */
	__u64 values;		/* out: an array with room for nr_values */
	__u32 nr_values;
	__u32 value_size;
	__u64 cpus;		/* as in struct pmuctl_selection */
	__u32 cpus_size;
	__u32 flags;
};

/*
 * READ_TASKS says whose the rows of PMUCTL_ROWS_BY_TASK are. It fills in as many
 * struct pmuctl_task_info as there is room for, which may be none, and returns
 * the number of rows. rows must be PMUCTL_ROWS_BY_TASK.
 */
#define PMUCTL_TASK_INFO_GONE	(1U << 0)	/* it has exited, or was lost at an exec */

struct pmuctl_task_info {
	__s32 pid;		/* in the opener's namespace, or 0 outside it */
	__s32 tid;
	__u32 flags;
	__u32 reserved;
	char name[16];		/* the last that it had while it was followed */
};

/*
 * READ_LEDGER gives one row of struct pmuctl_ledger, which says where each
 * sampled event's count went. A sample weighs the events since the one before
 * it on its CPU, so that
 *
 *	count = written + lost + throttled + filtered + open
 *
 * The selected CPUs must be stopped (else EBUSY), and rows PMUCTL_ROWS_TOTAL.
 * An event that only counts has a ledger of zeros.
 */
struct pmuctl_ledger {
	__u64 count;		/* since CONFIGURE */
	__u64 written;		/* weight of the samples in the rings */
	__u64 lost;		/* weight of those that met a full ring */
	__u64 throttled;	/* events while sampling was throttled */
	__u64 filtered;		/* a clock's ticks in a mode that is left out */
	__u64 open;		/* events since the last sample */
	__u64 nr_written;	/* samples */
	__u64 nr_lost;
	__u64 time_throttled;	/* ns */
};

/*
 * Rings
 *
 * There is a ring for each of the monitor's CPUs and, with side-band or intervals,
 * for every present CPU. Map CPU n's ring MAP_SHARED at offset n pages, with a
 * length of 1 + 2 * ring_pages pages; ENXIO means that it has none. The first
 * page is this structure. The data follows twice over, so a record that wraps
 * is contiguous all the same.
 *
 * head and tail count bytes and never wrap; a record is at tail % data_size.
 * Load head with acquire, read the records, and store tail with release.
 *
 * Records have perf's layout, with sample_id_all: SAMPLE, MMAP2, COMM, FORK,
 * EXIT, LOST, THROTTLE and UNTHROTTLE. Skip any other type by its size. A LOST
 * record precedes the next record of its kind that fits; its id is the
 * event's index + 1, or 0 for side-band.
 *
 * A sample is lost unless there is room for the largest that it could be. poll
 * gives POLLIN while a ring lacks that room or holds at least the watermark,
 * and POLLHUP when all attached tasks have exited or been lost at an exec. A
 * mapping keeps its monitor alive.
 */
struct pmuctl_ring_page {
	__u64 data_offset;	/* from the start of the mapping */
	__u64 data_size;
	__u64 head;		/* written by the module */
	__u64 lost_samples;
	__u64 lost_sideband;
	__u64 interval_origin;	/* CLOCK_MONOTONIC at the first START; 0 before */
	__u64 open_interval;	/* see below */
	__u64 reserved[9];	/* keeps tail in a cache line of its own */
	__u64 tail;		/* written by the reader */
};

/*
 * Intervals
 *
 * Interval n begins n * interval_ns after interval_origin. At its end, each CPU
 * that has counted in it writes the growth of the values; the others are not
 * disturbed. There is a record for each cgroup and each domain, or several if the
 * events are too many for one.
 *
 * Nothing is ever lost. If the timer is late, the ring is full, or the readings
 * would take over a quarter of the CPU's time, one record covers several intervals.
 * What no record has yet is the difference from READ, unless RESET was called.
 *
 * To know which intervals are complete, read the clock, then issue a full barrier,
 * load open_interval with acquire, and read the ring. It will get no more records
 * for intervals that had ended by that time and are below open_interval.
 *
 * These times and a direct reader's are those of the opener's time namespace. The
 * times of samples and side-band are those of the initial one, as with perf.
 */
#define PMUCTL_RECORD_READING	0x4000	/* a type that perf does not use */

/* The values follow it at once, so any new field will come after them. */
struct pmuctl_reading_record {
	__u32 type;
	__u16 misc;
	__u16 size;		/* no sample_id follows */
	__u64 time;		/* CLOCK_MONOTONIC */
	__u64 first_interval;
	__u64 last_interval;
	__u32 first_event;
	__u16 nr_values;	/* they follow, and their row is a CPU */
	__u16 value_size;
};

/*
 * DIRECT attaches the calling thread to a monitor of tasks that has had none, and
 * lets it read its counts with no system call. The events must all be hardware
 * events of the CPUs' own PMUs, on all CPUs. After a refusal nothing has changed,
 * and ATTACH and READ will do instead.
 *
 * The thread can then read every counter of the CPU that it runs on, whoever's it
 * is; on x86, so can the other threads of its process. That ends with the monitor
 * or at an exec, and is not inherited. The monitor refuses RESET with EBUSY.
 */
struct pmuctl_direct_request {
	__u32 size;
	__u32 flags;		/* none yet */
	struct pmuctl_refusal refusal;	/* out */
	__u64 offset;		/* out: map this much of the device, read-only and MAP_SHARED */
	__u64 length;
};

/*
 * The mapping begins with this. It is for that thread alone, and changes only
 * while the thread is interrupted, so the compiler's barriers are enough:
 *
 *	do {
 *		sequence = page->sequence;
 *		if (!(page->flags & PMUCTL_DIRECT_USABLE))
 *			use READ this time;
 *		counter = value->counter;
 *		if (page->sequence != sequence)
 *			continue;	(this CPU may lack that counter)
 *		count = value->count;
 *		if (counter != PMUCTL_DIRECT_NONE)
 *			count += (read_counter(counter) - value->raw) & value->mask;
 *	} while (page->sequence != sequence);
 *
 * Put a barrier on each side of every load of sequence, and load counter once.
 * On x86, counter is for rdpmc. On arm64 it is n of PMEVCNTRn_EL0, or 31 for
 * PMCCNTR_EL0.
 */
#define PMUCTL_DIRECT_USABLE	(1U << 0)
#define PMUCTL_DIRECT_ACTIVE	(1U << 1)	/* time_enabled is growing */
#define PMUCTL_DIRECT_NONE	0xffffffffU

struct pmuctl_direct_page {
	__u32 sequence;
	__u32 flags;
	__u64 time;		/* CLOCK_MONOTONIC when the values' times were right */
	__u32 values_offset;	/* of a struct pmuctl_direct_value for each event */
	__u32 value_size;
	__u32 states;		/* bit n is set if a value has state n */
	__u32 reserved;
};

struct pmuctl_direct_value {
	__u64 count;
	__u64 raw;
	__u64 mask;
	__u64 time_enabled;
	__u64 time_running;	/* it is growing if there is a counter */
	__u32 counter;
	__u32 state;		/* enum pmuctl_state, with the growing times above zero */
};

#endif /* _UAPI_PMUCTL_H */
