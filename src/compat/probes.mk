# SPDX-License-Identifier: GPL-2.0-only
# Asks the kernel what it has: if probes/NAME.c compiles, features.h defines
# HAVE_NAME. Versions would mislead, since stable kernels take backports.

ifeq ($(wildcard $(srctree)/include/linux/cleanup.h),)
$(error pmuctl: this kernel is too old; boot the latest update of 6.1, or 6.5 or later)
endif

probes := $(notdir $(wildcard $(src)/src/compat/probes/*.c))
answers := $(probes:%.c=src/compat/probes/%.answer)

quiet_cmd_probe = PROBE   $@
      cmd_probe = if $(CC) $(c_flags) -Wno-error -fsyntax-only $< 2>/dev/null; then \
	echo "\#define HAVE_$$(basename $< .c | tr a-z A-Z)"; \
fi >$@

quiet_cmd_features = GEN     $@
      cmd_features = cat $(real-prereqs) >$@

$(addprefix $(obj)/, $(answers)): $(obj)/%.answer: $(src)/%.c FORCE
	$(call if_changed,probe)

$(obj)/src/compat/features.h: $(addprefix $(obj)/, $(answers)) FORCE
	$(call if_changed,features)

$(addprefix $(obj)/, $(pmuctl-y)): $(obj)/src/compat/features.h
targets += src/compat/features.h $(answers)
