// SPDX-License-Identifier: GPL-2.0-only
/*
 * A plugin for QEMU that counts, over all CPUs, the guest's instructions and its
 * accesses to the PMU's registers. It needs icount, where CPUs take turns.
 *
 * laps=FILE gets a line for each measurement, with INSTRUCTIONS,ACCESSES for each lap.
 * profile=FILE gets a line for each too, with ADDRESS,INSTRUCTIONS for the kernel's
 * addresses; those of users are all 0.
 */
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <qemu-plugin.h>

#include "marks.h"

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

struct instruction_set {
	bool (*is_mark)(const uint8_t *bytes, size_t size, enum mark mark);
	bool (*is_access)(const uint8_t *bytes, size_t size);
};

static const struct instruction_set *guest;
static uint64_t nr_instructions, nr_accesses;
static FILE *laps, *profile;
static GHashTable *counts;	/* by address */

static uint32_t word_at(const uint8_t *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return GUINT32_FROM_LE(word);
}

static bool arm64_is_mark(const uint8_t *bytes, size_t size, enum mark mark)
{
	return size == 4 && word_at(bytes) == ARM64_MARK(mark);
}

/* An MRS or MSR with op0 3. The PMU has c9 from c12 on, and c14 from c8 on. */
static bool arm64_is_access(const uint8_t *bytes, size_t size)
{
	uint32_t word = size == 4 ? word_at(bytes) : 0;
	uint32_t crn = word >> 12 & 15, crm = word >> 8 & 15;

	return (word & 0xffd80000) == 0xd5180000 &&
	       ((crn == 9 && crm >= 12) || (crn == 14 && crm >= 8));
}

static bool x86_is_mark(const uint8_t *bytes, size_t size, enum mark mark)
{
	return size == 7 && (word_at(bytes) & 0xffffff) == X86_MARK_OPCODE &&
	       word_at(bytes + 3) == X86_MARK_OPERAND(mark);
}

/* wrmsr, rdmsr and rdpmc. A plugin cannot see which register is meant. */
static bool x86_is_access(const uint8_t *bytes, size_t size)
{
	return size == 2 && bytes[0] == 0x0f &&
	       (bytes[1] == 0x30 || bytes[1] == 0x32 || bytes[1] == 0x33);
}

static const struct instruction_set arm64 = { arm64_is_mark, arm64_is_access };
static const struct instruction_set x86 = { x86_is_mark, x86_is_access };

static uint64_t *count_of(uint64_t address)
{
	uint64_t *pair = g_hash_table_lookup(counts, &address);

	if (!pair) {
		pair = g_new0(uint64_t, 2);
		pair[0] = address;
		g_hash_table_add(counts, pair);
	}
	return &pair[1];
}

static void clear_count(void *key, void *value, void *unused)
{
	((uint64_t *)value)[1] = 0;
}

static void print_count(void *key, void *value, void *unused)
{
	const uint64_t *pair = value;

	if (pair[1])
		fprintf(profile, "%" PRIx64 ",%" PRIu64 " ", pair[0], pair[1]);
}

static void end_line(FILE *file)
{
	fputc('\n', file);
	fflush(file);
}

static void on_begin(unsigned int cpu, void *unused)
{
	nr_instructions = 0;
	nr_accesses = 0;
	g_hash_table_foreach(counts, clear_count, NULL);
}

static void on_lap(unsigned int cpu, void *unused)
{
	fprintf(laps, "%" PRIu64 ",%" PRIu64 " ", nr_instructions, nr_accesses);
	nr_instructions = 0;
	nr_accesses = 0;
}

static void on_end(unsigned int cpu, void *unused)
{
	end_line(laps);
	if (!profile)
		return;
	g_hash_table_foreach(counts, print_count, NULL);
	end_line(profile);
}

static void count_in(uint64_t *count, struct qemu_plugin_insn *instruction)
{
	qemu_plugin_register_vcpu_insn_exec_inline(instruction, QEMU_PLUGIN_INLINE_ADD_U64,
						   count, 1);
}

static void instrument(struct qemu_plugin_insn *instruction)
{
	static const qemu_plugin_vcpu_udata_cb_t on_mark[] = { on_begin, on_lap, on_end };
	const uint8_t *bytes = qemu_plugin_insn_data(instruction);
	uint64_t address = qemu_plugin_insn_vaddr(instruction);
	size_t size = qemu_plugin_insn_size(instruction);
	bool in_kernel = address >> 63;

	count_in(&nr_instructions, instruction);
	if (guest->is_access(bytes, size))
		count_in(&nr_accesses, instruction);
	if (profile)
		count_in(count_of(in_kernel ? address : 0), instruction);
	for (enum mark mark = 0; !in_kernel && mark < NR_MARKS; mark++) {
		if (guest->is_mark(bytes, size, mark))
			qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_mark[mark],
							       QEMU_PLUGIN_CB_NO_REGS, NULL);
	}
}

static void on_translation(qemu_plugin_id_t id, struct qemu_plugin_tb *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
		instrument(qemu_plugin_tb_get_insn(block, i));
}

static bool open_if_named(FILE **file, const char *argument, const char *prefix)
{
	if (!g_str_has_prefix(argument, prefix))
		return false;
	*file = fopen(argument + strlen(prefix), "we");
	return *file;
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id, const qemu_info_t *info,
					   int argc, char **argv)
{
	for (int i = 0; i < argc; i++) {
		if (!open_if_named(&laps, argv[i], "laps=") &&
		    !open_if_named(&profile, argv[i], "profile=")) {
			fprintf(stderr, "tally: cannot use '%s'\n", argv[i]);
			return -1;
		}
	}
	guest = strcmp(info->target_name, "aarch64") ? &x86 : &arm64;
	counts = g_hash_table_new(g_int64_hash, g_int64_equal);
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
	return laps ? 0 : -1;
}
