/* SPDX-License-Identifier: GPL-2.0-only */
/* The tester's processes, and the board that they share. */
#ifndef SOAK_ACTOR_H
#define SOAK_ACTOR_H

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

#include "random.h"
#include "tally.h"

#define NOBODY		65534
#define MOST_THREADS	3
#define MOST_ACTORS	16

struct role {
	const char *name;
	void (*step)(void);
	unsigned int pause;	/* the mean number of operations between two of its steps */
	unsigned int nr_threads;
	uid_t user;
	bool is_mortal;		/* it is monitored and killed, and then replaced */
};

struct thread {
	const char *_Atomic doing;	/* NULL while it waits for its turn */
	struct actor *actor;
	uint64_t stream;
	sem_t turn;
	atomic_int tid;
	atomic_ulong nr_steps;
	atomic_ulong due;		/* by board_clock(); 0 unless it waits */
};

struct actor {
	const struct role *role;
	atomic_int pid;			/* 0 between two lives */
	unsigned int nr_lives;
	struct thread threads[MOST_THREADS];
};

struct board {
	uint64_t seed;
	uint64_t nr_wanted;		/* operations */
	const char *modules;		/* the folder of the example driver */
	unsigned int nr_cpus;
	atomic_bool ending, failed;
	atomic_uint ebb;		/* if not 0, the pause between short-lived monitors */
	atomic_ulong idle_time;		/* stands in for operations in an ebb */
	unsigned int nr_actors;
	struct actor actors[MOST_ACTORS];
};

extern struct board *board;
extern __thread struct thread *self;

/* One of the things that a step may do. */
struct choice {
	unsigned int weight;
	const char *name;
	void (*act)();
};

#define CHOICE(weight, act) { weight, #act, act }
#define CHOOSE(choices) choose(choices, ARRAY_SIZE(choices))

const struct choice *choose(const struct choice *choices, size_t nr);

/* Memory that children share. */
void *share(size_t size);
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define check(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

void actor_spawn(struct actor *actor);
/* One that is mortal. It may be between two lives. */
struct actor *any_mortal(void);
bool is_root(void);

/* Pauses are in operations, so that the mix is the same on a guest of any speed. */
uint64_t board_clock(void);
void pause_for(unsigned int mean);
void end_pauses(uint64_t until);

/* These return a negative errno for a failure. */
long outcome(long result);
int write_text(const char *path, const char *text);

void spin(unsigned int turns);

#endif
