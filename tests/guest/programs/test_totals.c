// SPDX-License-Identifier: GPL-2.0-only
/* Known totals over many tasks. With two CPUs, each task moves halfway through. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "support.h"

#define NR_THREADS	64
#define THREAD_TURNS	100000ULL
#define NR_CHILDREN	1000
#define CHILD_TURNS	10000ULL

static bool has_two_cpus;

static void work(uint64_t turns)
{
	spin(turns / 2);
	if (has_two_cpus) {
		pin_to(0);
		pin_to(1);
	}
	spin(turns / 2);
}

static struct pmuctl_monitor *watch(pid_t pid, uint32_t flags)
{
	const struct pmuctl_event events[] = { USER_INSTRUCTIONS, SOFTWARE(CPU_MIGRATIONS) };
	struct pmuctl_config config = config_for(events, ARRAY_SIZE(events));
	struct pmuctl_monitor *monitor = configure(&config);

	pmuctl_start(monitor);
	attach(monitor, pid, flags);
	return monitor;
}

/* Returns how far off it is, in percent. */
static double expect_total(struct pmuctl_monitor *monitor, uint64_t nr_tasks, uint64_t turns)
{
	struct pmuctl_value value = value_of(monitor, 0);
	uint64_t wanted = nr_tasks * turns * TURN;

	assert_int_equal(value.state, PMUCTL_STATE_EXACT);
	assert_in_range(value.count, wanted, wanted + wanted / 200);
	assert_true(value_of(monitor, 1).count >= (has_two_cpus ? nr_tasks : 0));
	return 100 * (double)(value.count - wanted) / (double)wanted;
}

struct nursery {
	pthread_barrier_t gate;
	int nr_born;
	int nr_before_attach;
	int is_time[2];
};

/* Each thread makes the next, and all then wait for the attach to be over. */
static void *live(void *data)
{
	struct nursery *nursery = data;
	int number = ++nursery->nr_born;
	pthread_t next;

	if (number == nursery->nr_before_attach && write(nursery->is_time[1], "", 1) != 1)
		_exit(1);
	if (number < NR_THREADS && pthread_create(&next, NULL, live, nursery))
		_exit(1);
	pthread_barrier_wait(&nursery->gate);
	work(THREAD_TURNS);
	if (number < NR_THREADS)
		pthread_join(next, NULL);
	return NULL;
}

static double count_threads(int nr_before_attach)
{
	struct nursery *nursery = mmap(NULL, sizeof(*nursery), PROT_READ | PROT_WRITE,
				       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct pmuctl_monitor *monitor;
	pthread_barrierattr_t shared;
	pid_t child;
	char byte;

	pthread_barrierattr_init(&shared);
	pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
	pthread_barrier_init(&nursery->gate, &shared, NR_THREADS + 1);
	nursery->nr_before_attach = nr_before_attach;
	assert_return_code(pipe(nursery->is_time), errno);
	/* It holds the PMU and the hooks, so that the attach is quick. */
	watch(0, 0);

	child = fork();
	if (!child) {
		live(nursery);
		_exit(0);
	}
	assert_int_equal(read(nursery->is_time[0], &byte, 1), 1);
	monitor = watch(child, PMUCTL_TASK_PROCESS);
	pthread_barrier_wait(&nursery->gate);
	waitpid(child, NULL, 0);
	return expect_total(monitor, NR_THREADS, THREAD_TURNS);
}

static void sixty_four_threads_add_up(void **state)
{
	printf("# %d threads: %.3f%% over\n", NR_THREADS, count_threads(NR_THREADS));
}

static void so_do_threads_that_are_born_during_the_attach(void **state)
{
	for (int nr = 1; nr < NR_THREADS; nr += 16)
		count_threads(nr);
}

static void a_thousand_short_children_add_up(void **state)
{
	struct pmuctl_monitor *monitor = watch(0, PMUCTL_TASK_INHERIT);
	struct pmuctl_monitor *parent_alone = watch(0, 0);

	for (int i = 0; i < NR_CHILDREN; i++) {
		if (!fork()) {
			work(CHILD_TURNS);
			_exit(0);
		}
		if (i >= 4)
			wait(NULL);
	}
	while (wait(NULL) > 0)
		;
	printf("# %d children: %.3f%% over\n", NR_CHILDREN,
	       expect_total(monitor, NR_CHILDREN, CHILD_TURNS));
	assert_true(value_of(parent_alone, 0).count < CHILD_TURNS * TURN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(sixty_four_threads_add_up),
		TEST(so_do_threads_that_are_born_during_the_attach),
		TEST(a_thousand_short_children_add_up),
	};

	has_two_cpus = sysconf(_SC_NPROCESSORS_ONLN) > 1;
	return RUN_TESTS(tests);
}
