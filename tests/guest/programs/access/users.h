/* SPDX-License-Identifier: GPL-2.0-only */
/* Processes of other users, to measure with and to be measured. All are in the device's group. */
#ifndef USERS_H
#define USERS_H

#include <linux/capability.h>

#include "../support.h"

#define ALICE		1000
#define BOB		1001
#define PAGE		4096UL
#define CAP(name)	(1ULL << CAP_##name)

#define USER_TEST(name) cmocka_unit_test_teardown(name, kill_children)

struct identity {
	uid_t user;
	uint64_t capabilities;
	gid_t group;
};

#define USER(...) ((struct identity){ __VA_ARGS__ })

/* The caller stays dumpable, as after an exec. */
void become(struct identity identity);
/* In the child, a failed assertion ends the process. */
pid_t fork_as(struct identity identity);
void expect_success(pid_t child);
/* Runs a check in a child, and waits for it to pass. */
void as(struct identity identity, void (*check)(void));

/* A child that stops before it acts. prepare and act may be NULL. */
pid_t fork_stopped(void (*prepare)(void), void (*act)(void));
/* A child of that identity, which is stopped and has nothing to do. */
pid_t fork_idler(struct identity identity);
int kill_children(void **state);

void fault_pages(size_t nr);
void turn_non_dumpable(void);

/* A monitor of tasks that counts page faults, and is started. */
struct pmuctl_monitor *count_faults(uint32_t flags);

#define assert_refusal(result, refusal, error, why) do {		\
	assert_int_equal(result, -(error));				\
	assert_int_equal((refusal).reason, PMUCTL_REASON_##why);	\
} while (0)

#define assert_attach_refused(monitor, pid, error, why) do {				\
	struct pmuctl_refusal refusal;							\
											\
	assert_refusal(pmuctl_attach_tasks(monitor, &(pid_t){ pid }, 1, 0, &refusal),	\
		       refusal, error, why);						\
	assert_int_equal(refusal.index, 0);						\
} while (0)

#endif
