// SPDX-License-Identifier: GPL-2.0-only
/* Unwinds this very program, and compares with libgcc's unwinder. */
#include <dwarf.h>
#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/sendfile.h>
#include <sys/utsname.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include "unit.h"
#include "unwind/arm64.h"
#include "unwind/expression.h"
#include "unwind/unwind.h"
#include "util/memory.h"

#define NR_PERF_REGISTERS 33

static struct {
	uint64_t registers[NR_PERF_REGISTERS];
	char stack[65536];
	struct user_state user;
	uint64_t callers[256];
	size_t nr_callers;
} sample;

static struct names *names;
static struct unwinder *unwinder;
static struct maps maps;
static struct chain chain;
static struct utsname host;

/* With a stand-in, this program's mappings are of that file. */
static void open_unwinder(const char *stand_in)
{
	struct names_options options = { .arch = host.machine, .release = host.release };
	FILE *file = fopen("/proc/self/maps", "re");
	char line[512], path[256], access[5];
	struct map map;

	names = names_open(&options);
	unwinder = unwinder_open(names, host.machine);
	while (fgets(line, sizeof(line), file)) {
		struct origin origin = { .path = path, .pid = getpid() };

		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %*s %255s",
			   &map.start, &map.end, access, &map.offset, path) != 5 ||
		    access[2] != 'x')
			continue;
		if (!strcmp(path, "[vdso]")) {
			origin.kind = OBJECT_VDSO;
			build_id_of_vdso(&origin.build_id);
		}
		if (stand_in && strstr(path, "test_unwind"))
			origin.path = stand_in;
		map.object = names_get_object(names, &origin);
		maps_insert(&maps, &map);
	}
	fclose(file);
}

static void close_unwinder(void)
{
	unwinder_close(unwinder);
	maps_clear(&maps);
	names_close(names);
}

static _Unwind_Reason_Code note_caller(struct _Unwind_Context *context, void *unused)
{
	if (_Unwind_GetIP(context))
		sample.callers[sample.nr_callers++] = _Unwind_GetIP(context);
	return _URC_NO_REASON;
}

/* Returns the stack pointer. */
static uint64_t take_registers(const mcontext_t *context)
{
#ifdef __aarch64__
	memcpy(sample.registers, context->regs, sizeof(sample.registers));
	return context->sp;
#else
	static const int numbers[] = {
		REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_RIP,
		[16] = REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
	};

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		sample.registers[i] = context->gregs[numbers[i]];
	return context->gregs[REG_RSP];
#endif
}

__attribute__((noinline)) static void take_sample(int unused)
{
	int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
	ucontext_t context;
	ssize_t size;

	sample.nr_callers = 0;
	_Unwind_Backtrace(note_caller, NULL);
	getcontext(&context);
	size = pread(memory, sample.stack, sizeof(sample.stack),
		     (off_t)take_registers(&context.uc_mcontext));
	close(memory);
	assert_true(size > 0);
	sample.user = (struct user_state){
		.abi = PERF_SAMPLE_REGS_ABI_64,
		.mask = (1ULL << NR_PERF_REGISTERS) - 1,
		.registers = { (char *)sample.registers, sizeof(sample.registers) },
		.stack = { sample.stack, size },
	};
}

static void unwind_sample(void)
{
	chain.nr = 0;
	unwind(unwinder, &maps, &sample.user, &chain);
}

/* The two begin at different instructions of take_sample(). */
static void expect_true_steps(void)
{
	assert_in_range(chain.nr, 1, sample.nr_callers);
	for (size_t i = 1; i < chain.nr; i++)
		assert_int_equal(chain.steps[i].address, sample.callers[i]);
}

static void expect_whole_chain(void)
{
	open_unwinder(NULL);
	unwind_sample();
	expect_true_steps();
	assert_int_equal(chain.nr, sample.nr_callers);
	assert_int_equal(chain.end, CHAIN_WHOLE);
	close_unwinder();
}

static void test_a_chain_is_libgccs(void **state)
{
	take_sample(0);
	expect_whole_chain();
	for (size_t i = 0; i < chain.nr; i++)
		assert_int_equal(chain.steps[i].is_return, i > 0);
}

static void test_a_chain_crosses_a_signal_frame(void **state)
{
	size_t nr_exact = 0;

	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = take_sample }, NULL);
	raise(SIGUSR1);
	expect_whole_chain();
	for (size_t i = 0; i < chain.nr; i++)
		nr_exact += !chain.steps[i].is_return;
	/* The sample, the handler's way back, and what the signal interrupted. */
	assert_int_equal(nr_exact, 3);
}

static void *sample_thread(void *unused)
{
	take_sample(0);
	return NULL;
}

static void test_a_threads_chain_is_whole(void **state)
{
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, sample_thread, NULL), 0);
	pthread_join(thread, NULL);
	expect_whole_chain();
}

static void test_each_shorter_copy_gives_a_true_part_and_the_cause(void **state)
{
	size_t size, nr_cut = 0;

	take_sample(0);
	open_unwinder(NULL);
	size = sample.user.stack.left;
	for (size_t left = 0; left < size; left++) {
		sample.user.stack.left = left;
		sample.user.stack_is_full = left % 2;
		unwind_sample();
		expect_true_steps();
		if (chain.nr == sample.nr_callers)
			break;
		assert_int_equal(chain.end, left % 2 ? CHAIN_SHORT_STACK : CHAIN_UNREADABLE_STACK);
		nr_cut++;
	}
	assert_in_range(nr_cut, sizeof(ucontext_t), size - 1);
	close_unwinder();
}

static void test_a_full_chain_is_too_deep(void **state)
{
	take_sample(0);
	open_unwinder(NULL);
	chain.nr = CHAIN_MAX - 2;
	unwind(unwinder, &maps, &sample.user, &chain);
	assert_int_equal(chain.nr, CHAIN_MAX);
	assert_int_equal(chain.end, CHAIN_TOO_DEEP);
	close_unwinder();
}

static void test_a_missing_program_ends_the_chain(void **state)
{
	take_sample(0);
	open_unwinder("/no/such/program");
	unwind_sample();
	assert_int_equal(chain.nr, 1);
	assert_int_equal(chain.end, CHAIN_NO_UNWIND_DATA);
	close_unwinder();
}

static void expect_mapped_callers(void)
{
	for (const struct step *step = chain.steps + 1; step < chain.steps + chain.nr; step++)
		assert_non_null(maps_find(&maps, step->address - step->is_return));
}

static void test_damaged_samples_do_no_harm(void **state)
{
	srandom(SEED);
	open_unwinder(NULL);
	for (int round = 0; round < 2000; round++) {
		uint64_t *words = (uint64_t *)sample.stack;

		take_sample(0);
		for (int i = 0; i < 40; i++) {
			const struct map *map = &maps.sorted[random() % maps.nr];
			uint64_t value = map->start + random() % (map->end - map->start);

			words[random() % 400] = random() % 2 ? value : words[random() % 400];
			if (!(random() % 4))
				sample.registers[random() % NR_PERF_REGISTERS] = value;
		}
		if (!(round % 10))
			sample.user.mask &= random();
		if (!(round % 11))
			sample.user.registers.left = random() % sizeof(sample.registers);
		unwind_sample();
		expect_mapped_callers();
	}
	close_unwinder();
}

/* The search table, which the tables themselves follow. */
static const Elf64_Phdr *find_tables(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const Elf64_Phdr *segment = (void *)getauxval(AT_PHDR);

	while (segment->p_type != PT_GNU_EH_FRAME)
		segment++;
	return segment;
}

static void test_damaged_tables_do_no_harm(void **state)
{
	int own = open("/proc/self/exe", O_RDONLY | O_CLOEXEC), nr_cut = 0;
	off_t start = (off_t)find_tables()->p_offset;
	size_t size = 5 * find_tables()->p_filesz;
	char *bytes = allocate(size, 1);
	char path[] = "/tmp/damaged.XXXXXX";
	int copy = mkstemp(path);

	srandom(SEED);
	take_sample(0);
	assert_true(sendfile(copy, own, NULL, 1 << 30) > 0);
	for (int round = 0; round < 200; round++) {
		assert_int_equal(pread(own, bytes, size, start), size);
		for (int i = 0; i < round; i++)
			bytes[random() % size] = (char)random();
		assert_int_equal(pwrite(copy, bytes, size, start), size);
		open_unwinder(path);
		unwind_sample();
		expect_mapped_callers();
		nr_cut += chain.nr < sample.nr_callers;
		close_unwinder();
	}
	assert_in_range(nr_cut, 1, 199);
	free(bytes);
	close(own);
	close(copy);
	unlink(path);
}

static void test_any_number_of_instructions_can_be_looked_up(void **state)
{
	uint64_t *pc = &sample.registers[isa_find(host.machine, false)->perf_pc], true_pc;
	const struct map *libc;

	take_sample(0);
	true_pc = *pc;
	open_unwinder(NULL);
	libc = maps_find(&maps, sample.callers[sample.nr_callers - 2]);
	/* More than are remembered at once. */
	for (*pc = libc->start; *pc < libc->start + 300000; ++*pc)
		unwind_sample();
	*pc = true_pc;
	unwind_sample();
	expect_true_steps();
	assert_int_equal(chain.nr, sample.nr_callers);
	close_unwinder();
}

static void test_expressions_are_evaluated_or_refused(void **unused)
{
	/* As GNU ld describes a PLT: 8 more once the entry has pushed, at its byte 11. */
	static const Dwarf_Op plt[] = {
		{ DW_OP_breg7, 8 }, { DW_OP_breg16 }, { DW_OP_lit15 }, { DW_OP_and },
		{ DW_OP_lit11 }, { DW_OP_ge }, { DW_OP_lit3 }, { DW_OP_shl }, { DW_OP_plus },
	};
	static const Dwarf_Op bad[][2] = {
		{ { DW_OP_lit1 }, { DW_OP_plus } },
		{ { DW_OP_lit1 }, { DW_OP_skip, -3 } },
		{ { DW_OP_breg7 }, { DW_OP_deref } },
		{ { DW_OP_breg3 }, { DW_OP_nop } },
		{ { DW_OP_bregx, 1000 }, { DW_OP_nop } },
		{ { DW_OP_call_frame_cfa }, { DW_OP_nop } },
	};
	struct state state = { isa_find("x86_64", false) };
	uint64_t cfa;

	registers_set(&state.registers, 7, 1000);
	for (uint64_t pc = 0x400; pc < 0x420; pc++) {
		registers_set(&state.registers, 16, pc);
		assert_true(expression_evaluate(plt, ARRAY_SIZE(plt), &state, NULL, &cfa));
		assert_int_equal(cfa, pc % 16 < 11 ? 1008 : 1016);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(expression_evaluate(bad[i], 2, &state, NULL, &cfa));
}

static void test_authentication_codes_are_stripped_at_any_width(void **state)
{
	static const int widths[] = { 39, 42, 47, 48, 52 };

	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		uint64_t top = 1ULL << widths[i], address = top - 100;

		maps_insert(&maps, &(struct map){ top - 4096, top });
		assert_int_equal(arm64_strip(&maps, address), address);
		for (uint64_t code = top; code < 1ULL << 55; code = code * 3)
			assert_int_equal(arm64_strip(&maps, address | code), address);
		maps_clear(&maps);
	}
}

static bool is_full(uint32_t wanted, uint64_t room, uint64_t used)
{
	struct perf_event_attr attr = {
		.sample_type = PERF_SAMPLE_STACK_USER,
		.sample_stack_user = wanted,
	};
	struct perf_event_header header = { PERF_RECORD_SAMPLE, 0, room + 3 * sizeof(room) };
	struct cursor data = { sample.stack, header.size };
	struct recorded_events events = {};
	struct record record;

	memcpy(sample.stack, &header, sizeof(header));
	memcpy(sample.stack + sizeof(header), &room, sizeof(room));
	memcpy(sample.stack + header.size - sizeof(used), &used, sizeof(used));
	records_add_event(&events, &attr, "event");
	assert_true(records_take(&events, &data, &record));
	records_free_events(&events);
	return record.user.stack_is_full;
}

static void test_a_copy_is_full_only_for_lack_of_room(void **state)
{
	assert_true(is_full(8192, 8192, 8192));
	assert_true(is_full(65528, 65504, 65504));
	/* As perf and as our module record the stack's end. */
	assert_false(is_full(8192, 8192, 512));
	assert_false(is_full(8192, 512, 512));
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_chain_is_libgccs),
		cmocka_unit_test(test_a_chain_crosses_a_signal_frame),
		cmocka_unit_test(test_a_threads_chain_is_whole),
		cmocka_unit_test(test_each_shorter_copy_gives_a_true_part_and_the_cause),
		cmocka_unit_test(test_a_copy_is_full_only_for_lack_of_room),
		cmocka_unit_test(test_a_full_chain_is_too_deep),
		cmocka_unit_test(test_a_missing_program_ends_the_chain),
		cmocka_unit_test(test_damaged_samples_do_no_harm),
		cmocka_unit_test(test_damaged_tables_do_no_harm),
		cmocka_unit_test(test_any_number_of_instructions_can_be_looked_up),
		cmocka_unit_test(test_expressions_are_evaluated_or_refused),
		cmocka_unit_test(test_authentication_codes_are_stripped_at_any_width),
	};

	uname(&host);
	return RUN_TESTS(tests);
}
