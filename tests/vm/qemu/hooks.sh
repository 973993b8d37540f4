#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Adds the calls of our PMU to the QEMU 7.2 tree in the current directory. They
# expect our files in target/i386/pmu.
set -euo pipefail

# edit COUNT PATTERN SED-COMMAND: at the COUNT lines of $file that match.
edit() {
	local found

	found=$(grep -cE -- "$2" "$file" || true)
	if ((found != $1)); then
		echo "$file has $found lines like /$2/, not $1; update $0" >&2
		exit 1
	fi
	sed -i -E "\\@$2@ $3" "$file"
}

before() {
	edit "${3-1}" "$1" "i $2"
}

after() {
	edit "${3-1}" "$1" "a $2"
}

# on_entry PATTERN LINE: at the top of the function whose head matches.
on_entry() {
	edit 1 "$1" "{n; a $2"$'\n}'
}

file=target/i386/cpu.h
before '^\} CPUX86State;' 'uint64_t pmu_retired[2][2], pmu_deadline; struct pmu *pmu;'

file=target/i386/helper.h
edit 1 'FLAGS_1\(rdpmc,' 's/noreturn/void/'
echo 'DEF_HELPER_FLAGS_2(pmu_poll, TCG_CALL_NO_WG, void, env, i32)' >>$file
echo 'DEF_HELPER_2(pmu_check_int3, void, env, i32)' >>$file

file=target/i386/tcg/translate.c
after '^\} DisasContext;' 'static void pmu_gen_retire(const DisasContext *), pmu_gen_no_retire(void);'
before 'include "decode-new.h"' '#include "pmu/retire.h"'
on_entry '^void tcg_x86_init' 'pmu_gen_init();'
after 'cc_srcT = tcg_temp_local_new' 'pmu_gen_block();'
before 'now check op code' 'pmu_gen_opcode(b);'
on_entry '^static void i386_tr_tb_stop' 'pmu_gen_no_retire();'
after 'if \(disas_insn\(' 'pmu_gen_insn_end(dc);'
on_entry '^do_gen_eob_worker' 'pmu_gen_retire(s);'
before 'tcg_gen_goto_tb\(' 'pmu_gen_retire(s);'
before 'gen_helper_pause\(' 'if (pmu_pause_is_nop(s)) break;'
before 'gen_helper_(raise_interrupt|pause|hlt|mwait)\(' 'pmu_gen_retire(s);' 4
before 'gen_helper_(hlt|mwait)\(' 'gen_helper_pmu_poll(cpu_env, tcg_constant_i32(true));' 2
before 'csize\(s, -cur_insn_len' 'pmu_gen_no_retire();' 2
after 'case 0xcc:' 'pmu_gen_check_int3(s);'
before 'gen_helper_rdmsr\(' 'pmu_gen_rdmsr(s);'
edit 1 'gen_helper_rdpmc\(' '{n; s/NORETURN/TOO_MANY/}'

file=target/i386/tcg/misc_helper.c
after 'include "helper-tcg.h"' '#include "pmu/glue.h"'
before 'regs\[R_EAX\] = eax;' \
	'pmu_glue_cpuid(env, env->regs[R_EAX], env->regs[R_ECX], \&eax, \&ebx, \&ecx, \&edx);'
edit 1 'void helper_rdpmc' 's/G_NORETURN//'
after 'SVM_EXIT_RDPMC' 'if (pmu_glue_rdpmc(env, GETPC())) return;'

file=target/i386/tcg/sysemu/misc_helper.c
after 'include "tcg/helper-tcg.h"' '#include "pmu/glue.h"'
after 'SVM_EXIT_MSR, 0' 'if (pmu_glue_msr(env, false, GETPC())) return;'
after 'SVM_EXIT_MSR, 1' 'if (pmu_glue_msr(env, true, GETPC())) return;'

cat >>hw/intc/apic.c <<'END'
#include "target/i386/pmu/glue.h"
void apic_deliver_pmi(DeviceState *apic, bool then_mask)
{
	apic_local_deliver(APIC(apic), APIC_LVT_PERFORM);
	APIC(apic)->lvt[APIC_LVT_PERFORM] |= then_mask ? APIC_LVT_MASKED : 0;
}
END

file=target/i386/meson.build
after "^subdir\('tcg'\)" "subdir('pmu')"
