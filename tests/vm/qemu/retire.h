/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A part of QEMU's translator, which counts each instruction when it has
 * completed, for the privilege level at which it began.
 */
#ifndef EMULATED_RETIRE_H
#define EMULATED_RETIRE_H

#include "pmu.h"

/* As globals of TCG, they are stored only where an instruction can fault. */
static TCGv_i64 pmu_retired[NR_RINGS][NR_RETIRED];

/* The instruction in translation. */
static __thread struct {
	int opcode;		/* with 0x100 added after 0x0f */
	bool uncounted;
} pmu_insn;

static void pmu_gen_init(void)
{
	for (int ring = 0; ring < NR_RINGS; ring++) {
		for (int what = 0; what < NR_RETIRED; what++) {
			size_t at = offsetof(CPUX86State, pmu_retired[ring][what]);

			pmu_retired[ring][what] = tcg_global_mem_new_i64(cpu_env, at, "retired");
		}
	}
}

/* Ahead of QEMU's own check for interrupts, so that ours is taken before the block. */
static void pmu_gen_block(void)
{
	TCGv_i64 now = tcg_temp_new_i64(), deadline = tcg_temp_new_i64();
	TCGLabel *in_time = gen_new_label();

	tcg_gen_add_i64(now, pmu_retired[RING_KERNEL][INSTRUCTIONS],
			pmu_retired[RING_USER][INSTRUCTIONS]);
	tcg_gen_ld_i64(deadline, cpu_env, offsetof(CPUX86State, pmu_deadline));
	tcg_gen_brcond_i64(TCG_COND_LTU, now, deadline, in_time);
	gen_helper_pmu_poll(cpu_env, tcg_constant_i32(false));
	gen_set_label(in_time);
	tcg_temp_free_i64(deadline);
	tcg_temp_free_i64(now);
}

static void pmu_gen_opcode(int opcode)
{
	pmu_insn.opcode = opcode;
	pmu_insn.uncounted = true;
}

static bool pmu_insn_is_branch(const DisasContext *s)
{
	switch (pmu_insn.opcode) {
	case 0x70 ... 0x7f:	/* jcc */
	case 0x180 ... 0x18f:
	case 0xe0 ... 0xe3:	/* loop, jcxz */
	case 0x9a:		/* call, jmp */
	case 0xe8 ... 0xeb:
	case 0xc2 ... 0xc3:	/* ret */
	case 0xca ... 0xcd:	/* far ret, int */
	case 0xcf:		/* iret */
	case 0x105:		/* syscall, sysret, sysenter, sysexit */
	case 0x107:
	case 0x134 ... 0x135:
		return true;
	case 0xff:		/* or else inc, dec or push */
		return s->base.is_jmp == DISAS_JUMP;
	default:
		return false;
	}
}

/* On each way out of an instruction, but for faults and repeats. */
static void pmu_gen_retire(const DisasContext *s)
{
	TCGv_i64 *retired = pmu_retired[CPL(s) ? RING_USER : RING_KERNEL];

	if (!pmu_insn.uncounted)
		return;
	tcg_gen_addi_i64(retired[INSTRUCTIONS], retired[INSTRUCTIONS], 1);
	if (pmu_insn_is_branch(s))
		tcg_gen_addi_i64(retired[BRANCHES], retired[BRANCHES], 1);
}

/* The ways out that follow are not this instruction's end. */
static void pmu_gen_no_retire(void)
{
	pmu_insn.uncounted = false;
}

static void pmu_gen_insn_end(const DisasContext *s)
{
	if (s->base.is_jmp != DISAS_NORETURN)
		pmu_gen_retire(s);
	pmu_gen_no_retire();
}

/* A pause leaves for the main loop, which is slow, and helps only if CPUs take turns. */
static bool pmu_pause_is_nop(const DisasContext *s)
{
	return tb_cflags(s->base.tb) & CF_PARALLEL || !CPU_NEXT(first_cpu);
}

static void pmu_gen_check_int3(DisasContext *s)
{
	gen_update_cc_op(s);
	gen_update_eip_cur(s);
	gen_helper_pmu_check_int3(cpu_env, cur_insn_len_i32(s));
}

/* It may read the clock, which icount allows only at the end of a block. */
static void pmu_gen_rdmsr(DisasContext *s)
{
	if (tb_cflags(s->base.tb) & CF_USE_ICOUNT)
		gen_io_start();
	s->base.is_jmp = DISAS_TOO_MANY;
}

#endif
