// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>
#include <linux/sysfs.h>

#include <asm/apic.h>
#include <asm/nmi.h>

#include "compat/x86.h"
#include "lab.h"
#include "poke.h"

#define SELECT_ENABLE		BIT_ULL(22)
#define FIXED_ENABLES		0x3333333333333333

/* Every register of every model. Most fault, or read as zero, on any one. */
static const struct {
	u32 first, nr;
} registers[] = {
	{ 0xc1, 8 }, { 0x186, 8 }, { 0x1a6, 2 }, { 0x309, 4 }, { 0x38d, 3 }, { 0x1900, 40 },
	{ 0x1980, 28 }, { 0xc0000300, 2 }, { 0xc0010000, 8 }, { 0xc0010200, 12 },
};

static u64 read_or_zero(u32 msr)
{
	u64 value;

	return rdmsrq_safe(msr, &value) ? 0 : value;
}

int poke_show_registers(char *buffer)
{
	int length = sysfs_emit(buffer, "%x", apic->read(APIC_LVTPC));

	for (int i = 0; i < ARRAY_SIZE(registers); i++) {
		for (u32 n = 0; n < registers[i].nr; n++)
			length += sysfs_emit_at(buffer, length, " %llx",
						read_or_zero(registers[i].first + n));
	}
	return length;
}

bool poke_any_counter_runs(void)
{
	u64 selects = 0;

	for (int i = 0; i < 8; i++)
		selects |= read_or_zero(0x186 + i) | read_or_zero(0xc0010000 + i % 4) |
			   read_or_zero(0xc0010200 + i % 6 * 2);
	return selects & SELECT_ENABLE ||
	       read_or_zero(MSR_CORE_PERF_FIXED_CTR_CTRL) & FIXED_ENABLES;
}

/* "ADDRESS VALUE", in hexadecimal. It fails if the write faults. */
static int write_msr(const char *text, const struct kernel_param *param)
{
	u64 value;
	u32 msr;

	return sscanf(text, "%x %llx", &msr, &value) == 2 ? wrmsrq_safe(msr, value) : -EINVAL;
}

static const struct kernel_param_ops msr_ops = { .set = write_msr };
module_param_cb(msr, &msr_ops, NULL, 0200);

static int set_named(const char *text, const struct kernel_param *param)
{
	u64 value;

	return kstrtou64(text, 0, &value) ?: wrmsrq_safe((uintptr_t)param->arg, value);
}

static int get_named(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%llu\n", read_or_zero((uintptr_t)param->arg));
}

static const struct kernel_param_ops named_ops = { .set = set_named, .get = get_named };
module_param_cb(lateness, &named_ops, (void *)LAB_MSR_LATENESS, 0600);
module_param_cb(cpi, &named_ops, (void *)LAB_MSR_CPI, 0600);
module_param_cb(leftover, &named_ops, (void *)LAB_MSR_LEFTOVER, 0600);
module_param_cb(strays, &named_ops, (void *)LAB_MSR_STRAYS, 0400);

static int set_lvtpc(const char *text, const struct kernel_param *param)
{
	u32 value;
	int err = kstrtou32(text, 16, &value);

	if (!err)
		apic->write(APIC_LVTPC, value);
	return err;
}

static const struct kernel_param_ops lvtpc_ops = { .set = set_lvtpc };
module_param_cb(lvtpc, &lvtpc_ops, NULL, 0200);

/* An address in the reader's own kernel stack. */
static int show_stack_address(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%lu\n", current_stack_pointer);
}

static const struct kernel_param_ops stack_ops = { .get = show_stack_address };
module_param_cb(stack, &stack_ops, NULL, 0400);

/*
 * Two other owners of NMIs. One knows that it has sent one, as a backtrace does.
 * The other takes what nobody claims, as a hardware watchdog does. It takes only
 * as many as it has sent, so the kernel reports any beyond those.
 */
static unsigned int local_received, unknown_sent, unknown_received;
static unsigned long local_came_at;
static bool local_is_sending;

/* Another's may come just ahead of its own. One that follows back to back is left alone. */
static int take_local(unsigned int type, struct pt_regs *regs)
{
	if (!local_is_sending || regs->ip == local_came_at)
		return NMI_DONE;
	local_came_at = regs->ip;
	return NMI_HANDLED;
}

static int take_unknown(unsigned int type, struct pt_regs *regs)
{
	return unknown_received < unknown_sent && ++unknown_received;
}

/* The emulator delivers it before this returns. */
static void send_nmi(void)
{
	apic->icr_write(APIC_DM_NMI | APIC_DEST_PHYSICAL,
			apic->cpu_present_to_apicid(smp_processor_id()));
}

static int send_local(const char *text, const struct kernel_param *param)
{
	guard(irqsave)();
	WRITE_ONCE(local_came_at, 0);
	WRITE_ONCE(local_is_sending, true);
	send_nmi();
	WRITE_ONCE(local_is_sending, false);
	local_received += !!READ_ONCE(local_came_at);
	return 0;
}

static const struct kernel_param_ops local_ops = { .set = send_local, .get = param_get_uint };
module_param_cb(local_nmis, &local_ops, &local_received, 0600);

static int send_unknown(const char *text, const struct kernel_param *param)
{
	guard(irqsave)();
	WRITE_ONCE(unknown_sent, unknown_sent + 1);
	send_nmi();
	return 0;
}

static const struct kernel_param_ops unknown_ops = { .set = send_unknown, .get = param_get_uint };
module_param_cb(unknown_nmis, &unknown_ops, &unknown_received, 0600);

/* For an NMI that the test brings about itself. */
static int expect_nmi(const char *text, const struct kernel_param *param)
{
	WRITE_ONCE(unknown_sent, unknown_sent + 1);
	return 0;
}

static const struct kernel_param_ops expect_ops = { .set = expect_nmi };
module_param_cb(expected_nmis, &expect_ops, NULL, 0200);

static int __init poke_init(void)
{
	return register_nmi_handler(NMI_LOCAL, take_local, 0, KBUILD_MODNAME) ?:
	       register_nmi_handler(NMI_UNKNOWN, take_unknown, 0, KBUILD_MODNAME);
}
module_init(poke_init);

static void __exit poke_exit(void)
{
	unregister_nmi_handler(NMI_UNKNOWN, KBUILD_MODNAME);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
module_exit(poke_exit);
