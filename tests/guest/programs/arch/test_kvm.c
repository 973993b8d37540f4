// SPDX-License-Identifier: GPL-2.0-only
/* KVM saves and restores the register that opens Arm's counters to user mode. */
#include <fcntl.h>
#include <linux/kvm.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "../self.h"
#include "direct.h"

#define GUESTS_CPU	1
#define NR_SLEEPS	20
#define PATIENCE_MS	30000
#define SIGN_OF_LIFE	16

/* mov w1, #1; str w1, [x0, #64]; b . */
static const uint32_t program[] = { 0x52800021, 0xb9004001, 0x14000000 };
static const struct pmuctl_event cycles = HARDWARE(CPU_CYCLES);

static uint32_t *memory;
static pid_t child;

static int create_cpu(int machine)
{
	int cpu = ioctl(machine, KVM_CREATE_VCPU, 0);

#ifdef __aarch64__
	struct kvm_vcpu_init init;

	if (ioctl(machine, KVM_ARM_PREFERRED_TARGET, &init) || ioctl(cpu, KVM_ARM_VCPU_INIT, &init))
		return -1;
#endif
	return cpu;
}

static _Noreturn void spin_in_a_guest(void)
{
	int machine = ioctl(open("/dev/kvm", O_RDWR), KVM_CREATE_VM, 0);
	struct kvm_userspace_memory_region region = {
		.memory_size = getpagesize(), .userspace_addr = (uintptr_t)memory
	};

	if (!ioctl(machine, KVM_SET_USER_MEMORY_REGION, &region))
		ioctl(create_cpu(machine), KVM_RUN, 0);
	_exit(1);
}

static void await_guest(void)
{
	for (int i = 0; !__atomic_load_n(&memory[SIGN_OF_LIFE], __ATOMIC_ACQUIRE); i++) {
		assert_true(i < PATIENCE_MS);
		usleep(1000);
	}
}

static void a_thread_that_preempts_a_guest_can_read(void **state)
{
	struct pmuctl_monitor *monitor;
	uint64_t last = 0, count;

	pin_to(GUESTS_CPU);
	child = fork();
	if (!child)
		spin_in_a_guest();
	await_guest();

	monitor = count_self(config_for(&cycles, 1));
	for (int i = 0; i < NR_SLEEPS; i++) {
		usleep(1000);
		assert_int_equal(pmuctl_read_counts(monitor, &count, 1), PMUCTL_STATE_EXACT);
		assert_true(count > last);
		last = count;
	}
}

static void *read_and_run_a_guest(void *monitor)
{
	pin_to(GUESTS_CPU);
	attach_self(monitor, PMUCTL_REASON_NONE);
	spin_in_a_guest();
}

static void a_close_shuts_the_cpu_of_a_reader_that_is_in_a_guest(void **state)
{
	struct pmuctl_config config = config_for(&cycles, 1);
	int status;

	/* Keeps the PMU claimed. */
	configure(&config);
	pin_to(!GUESTS_CPU);
	child = fork();
	if (!child) {
		struct pmuctl_monitor *monitor = configure(&config);
		pthread_t thread;

		pthread_create(&thread, NULL, read_and_run_a_guest, monitor);
		await_guest();
		close_monitor(monitor);
		pin_to(GUESTS_CPU);
		signal(SIGILL, _exit);
		read_counter(0);
		_exit(0);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	child = 0;
	assert_int_equal(status, W_EXITCODE(SIGILL, 0));
}

static int load_program(void **state)
{
	memory = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (memory == MAP_FAILED)
		return -1;
	memcpy(memory, program, sizeof(program));
	return 0;
}

static int stop_guest(void **state)
{
	if (child > 0 && !kill(child, SIGKILL))
		waitpid(child, NULL, 0);
	munmap(memory, getpagesize());
	return close_monitors(state);
}

#define GUEST_TEST(name) cmocka_unit_test_setup_teardown(name, load_program, stop_guest)

int main(void)
{
	const struct CMUnitTest tests[] = {
		GUEST_TEST(a_thread_that_preempts_a_guest_can_read),
		GUEST_TEST(a_close_shuts_the_cpu_of_a_reader_that_is_in_a_guest),
	};

	return RUN_TESTS(tests);
}
