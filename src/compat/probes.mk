# SPDX-License-Identifier: GPL-2.0-only
# Asks the kernel what it has: if probes/NAME.c compiles, features.h defines
# HAVE_NAME. Versions would mislead, since stable kernels take backports.

probes := $(wildcard $(src)/src/compat/probes/*.c)

quiet_cmd_probe = PROBE   $@
      cmd_probe = for probe in $(probes); do \
	if $(CC) $(c_flags) -Wno-error -fsyntax-only $$probe 2>/dev/null; then \
		echo "\#define HAVE_$$(basename $$probe .c | tr a-z A-Z)"; \
	fi; \
done >$@

$(obj)/src/compat/features.h: $(probes) FORCE
	$(call if_changed,probe)

$(addprefix $(obj)/, $(pmuctl-y)): $(obj)/src/compat/features.h
targets += src/compat/features.h
