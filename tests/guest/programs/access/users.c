// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "users.h"

static pid_t children[16];
static size_t nr_children;

void become(struct identity identity)
{
	uint32_t low = identity.capabilities, high = identity.capabilities >> 32;
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[] = { { low, low }, { high, high } };

	assert_return_code(prctl(PR_SET_KEEPCAPS, 1), errno);
	assert_return_code(setresgid(identity.group, identity.group, identity.group), errno);
	assert_return_code(setresuid(identity.user, identity.user, identity.user), errno);
	assert_return_code(syscall(SYS_capset, &header, sets), errno);
	assert_return_code(prctl(PR_SET_DUMPABLE, 1), errno);
}

static pid_t fork_child(void)
{
	pid_t child = fork();

	assert_return_code(child, errno);
	if (!child) {
		setenv("CMOCKA_TEST_ABORT", "1", 1);
		nr_children = 0;
	}
	return child;
}

static pid_t remember(pid_t child)
{
	assert_true(nr_children < ARRAY_SIZE(children));
	children[nr_children++] = child;
	return child;
}

pid_t fork_as(struct identity identity)
{
	pid_t child = fork_child();

	if (!child)
		become(identity);
	return child;
}

void expect_success(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

void as(struct identity identity, void (*check)(void))
{
	pid_t child = fork_as(identity);

	if (!child) {
		check();
		kill_children(NULL);
		_exit(0);
	}
	expect_success(child);
}

static pid_t await_stop(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, WUNTRACED), child);
	assert_true(WIFSTOPPED(status));
	return remember(child);
}

pid_t fork_stopped(void (*prepare)(void), void (*act)(void))
{
	pid_t child = fork_child();

	if (child)
		return await_stop(child);
	if (prepare)
		prepare();
	raise(SIGSTOP);
	if (act)
		act();
	_exit(0);
}

pid_t fork_idler(struct identity identity)
{
	pid_t child = fork_as(identity);

	if (!child)
		_exit(raise(SIGSTOP));
	return await_stop(child);
}

int kill_children(void **state)
{
	while (nr_children) {
		pid_t child = children[--nr_children];

		/* Its number may be another's if it has been waited for. */
		if (!waitpid(child, NULL, WNOHANG) && !kill(child, SIGKILL))
			waitpid(child, NULL, 0);
	}
	return close_monitors(state);
}

void fault_pages(size_t nr)
{
	char *memory = mmap(NULL, nr * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);

	assert_ptr_not_equal(memory, MAP_FAILED);
	madvise(memory, nr * PAGE, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < nr; i++)
		memory[i * PAGE] = 1;
	munmap(memory, nr * PAGE);
}

void turn_non_dumpable(void)
{
	assert_return_code(prctl(PR_SET_DUMPABLE, 0), errno);
}

struct pmuctl_monitor *count_faults(uint32_t flags)
{
	const struct pmuctl_event event = SOFTWARE(PAGE_FAULTS);
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor;

	config.flags = flags;
	monitor = configure(&config);
	assert_int_equal(pmuctl_start(monitor), 0);
	return monitor;
}
