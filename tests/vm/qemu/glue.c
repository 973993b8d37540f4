// SPDX-License-Identifier: GPL-2.0-only
/* Joins the PMU to QEMU's CPU. A model-id of "pmuctl NAME" chooses the model. */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "tcg/helper-tcg.h"

#include "glue.h"
#include "pmu.h"

#define MODEL_PREFIX "pmuctl "

static uint64_t powered_at;

static struct pmu *create_pmu(CPUX86State *env)
{
	char id[sizeof(env->cpuid_model) + 1] = {};
	struct pmu *pmu = g_new0(struct pmu, 1);

	memcpy(id, env->cpuid_model, sizeof(env->cpuid_model));
	pmu->retired = env->pmu_retired;
	pmu->package = env_archcpu(env)->socket_id;
	if (g_str_has_prefix(id, MODEL_PREFIX) &&
	    !pmu_init(pmu, id + strlen(MODEL_PREFIX), env_cpu(env)->cpu_index)) {
		error_report("there is no PMU for model-id '%s'", id);
		exit(EXIT_FAILURE);
	}
	return pmu;
}

/* NULL for a CPU that has none. */
static struct pmu *pmu_of(CPUX86State *env)
{
	if (!env->pmu)
		env->pmu = create_pmu(env);
	return env->pmu->model ? env->pmu : NULL;
}

uint64_t pmu_clock(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) - powered_at;
}

void pmu_glue_power_cycle(void)
{
	struct pmu *pmu;
	CPUState *cpu;

	powered_at = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	CPU_FOREACH(cpu) {
		CPUX86State *env = cpu->env_ptr;

		g_clear_pointer(&env->pmu, g_free);
		env->pmu_deadline = 0;
	}
	pmu = pmu_of(first_cpu->env_ptr);
	if (pmu)
		pmu_run_firmware(pmu);
}

/* The deadline has passed, or the CPU is about to halt. */
void helper_pmu_poll(CPUX86State *env, uint32_t halting)
{
	struct pmu *pmu = pmu_of(env);

	if (pmu && pmu_take_interrupt(pmu, halting)) {
		/* Under icount; this is a block's boundary, so the time is right. */
		env_cpu(env)->can_do_io = true;
		qemu_mutex_lock_iothread();
		apic_deliver_pmi(env_archcpu(env)->apic_state, pmu->model->vendor->masks_lvtpc);
		qemu_mutex_unlock_iothread();
	}
	env->pmu_deadline = pmu ? pmu_deadline(pmu) : UINT64_MAX;
}

/*
 * Linux patches its code by way of a breakpoint. QEMU can keep a block that was
 * translated while another CPU took the breakpoint out, and Linux dies of that.
 */
void helper_pmu_check_int3(CPUX86State *env, uint32_t length)
{
	if (cpu_ldub_code(env, env->segs[R_CS].base + env->eip + length - 1) == 0xcc)
		return;
	tb_flush(env_cpu(env));
	cpu_loop_exit_noexc(env_cpu(env));
}

static bool finish(CPUX86State *env, enum outcome outcome, const uint64_t *result,
		   uintptr_t return_address)
{
	env->pmu_deadline = pmu_deadline(env->pmu);
	if (outcome == FAULT)
		raise_exception_ra(env, EXCP0D_GPF, return_address);
	if (outcome == DONE && result) {
		env->regs[R_EAX] = (uint32_t)*result;
		env->regs[R_EDX] = *result >> 32;
	}
	return outcome == DONE;
}

bool pmu_glue_msr(CPUX86State *env, bool write, uintptr_t return_address)
{
	uint64_t value = deposit64(env->regs[R_EAX], 32, 32, env->regs[R_EDX]);
	struct pmu *pmu = pmu_of(env);

	return pmu && finish(env, pmu_access(pmu, env->regs[R_ECX], &value, write),
			     write ? NULL : &value, return_address);
}

bool pmu_glue_rdpmc(CPUX86State *env, uintptr_t return_address)
{
	struct pmu *pmu = pmu_of(env);
	uint64_t value = 0;

	return pmu && finish(env, pmu_rdpmc(pmu, env->regs[R_ECX], &value), &value,
			     return_address);
}

void pmu_glue_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf, uint32_t *eax,
		    uint32_t *ebx, uint32_t *ecx, uint32_t *edx)
{
	uint32_t regs[] = { *eax, *ebx, *ecx, *edx };
	struct pmu *pmu = pmu_of(env);

	if (pmu)
		pmu->model->vendor->cpuid(pmu, leaf, subleaf, regs);
	*eax = regs[EAX];
	*ebx = regs[EBX];
	*ecx = regs[ECX];
	*edx = regs[EDX];
}
