/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A CPU's banks, sites and rings are changed only by that CPU, in a section.
 * Interrupts are off there, and an overflow that comes as an NMI is put off
 * until the section ends, as is any rescheduling. Sections do not nest.
 */
#ifndef PMUCTL_SECTION_H
#define PMUCTL_SECTION_H

#include <linux/cleanup.h>
#include <linux/irqflags.h>
#include <linux/llist.h>
#include <linux/percpu.h>

struct pmuctl_section {
	bool entered;
	bool on_condition;		/* a monitor has its task so; see task/recheck.h */
	struct llist_head deferred;	/* banks with overflows that were put off */
	struct pmuctl_bank *unsettled;	/* banks that are to be rescheduled */
	struct hlist_head direct;	/* sites whose task reads the counters itself */
};

DECLARE_PER_CPU(struct pmuctl_section, pmuctl_section);

void pmuctl_direct_publish(void);
void pmuctl_overflow_catch_up(void);
void pmuctl_recheck_present(void);
void pmuctl_schedule_settle(void);

/* The barriers order a section against an NMI on the same CPU. */
static inline void pmuctl_section_mark(struct pmuctl_section *section, bool entered)
{
	barrier();
	WRITE_ONCE(section->entered, entered);
	barrier();
}

static inline struct pmuctl_section *pmuctl_section_enter(void)
{
	struct pmuctl_section *section = this_cpu_ptr(&pmuctl_section);

	lockdep_assert_irqs_disabled();
	pmuctl_section_mark(section, true);
	if (unlikely(section->on_condition))
		pmuctl_recheck_present();
	return section;
}

static inline void pmuctl_section_conclude(struct pmuctl_section *section)
{
	if (unlikely(section->unsettled))
		pmuctl_schedule_settle();
	if (unlikely(section->direct.first))
		pmuctl_direct_publish();
	pmuctl_section_mark(section, false);
}

static inline void pmuctl_section_leave(struct pmuctl_section *section)
{
	pmuctl_section_conclude(section);
	if (unlikely(!llist_empty(&section->deferred)))
		pmuctl_overflow_catch_up();
}

/* guard(pmuctl_section)() is for callers that may have interrupts on. */
DEFINE_LOCK_GUARD_0(pmuctl_section,
		    ({ local_irq_save(_T->flags); pmuctl_section_enter(); }),
		    ({ pmuctl_section_leave(this_cpu_ptr(&pmuctl_section));
		       local_irq_restore(_T->flags); }),
		    unsigned long flags)

#endif
