# SPDX-License-Identifier: GPL-2.0-only

obj-m := pmuctl.o

pmuctl-y := src/main.o src/compat/path.o
pmuctl-y += $(addprefix src/abi/, access.o copy.o device.o opener.o query.o \
	      quota.o refusal.o)
pmuctl-y += $(addprefix src/count/, control.o event.o footprint.o hotplug.o \
	      interval.o layout.o monitor.o part.o plan.o read.o site.o value.o \
	      visit.o)
pmuctl-y += $(addprefix src/pmu/, claim.o domain.o perf.o power.o registry.o \
	      software.o statistics.o trial.o watchdog.o)
pmuctl-y += $(addprefix src/schedule/, assign.o bank.o bid.o context.o \
	      counter.o lineup.o schedule.o)
pmuctl-y += $(addprefix src/sample/, buffers.o format.o overflow.o period.o \
	      record.o ring.o sampler.o sideband.o stack.o throttle.o)
pmuctl-y += $(addprefix src/task/, account.o attach.o direct.o follow.o hooks.o \
	      member.o pool.o recheck.o table.o)
pmuctl-$(CONFIG_CGROUPS) += src/task/cgroup.o
ifeq ($(CONFIG_ARM64),y)
pmuctl-y += $(addprefix src/arch/arm64/, arch.o classes.o direct.o events.o \
	      platform.o pmuv3.o stack.o wiring.o)
pmuctl-$(CONFIG_HW_PERF_EVENTS) += src/arch/arm64/lease.o
# The driver needs workers of each CPU's own, and without SMP it is given the caller.
else ifeq ($(CONFIG_X86_64)$(CONFIG_SMP),yy)
pmuctl-y += $(addprefix src/arch/x86/, amd.o claim.o classes.o counters.o \
	      cpuid.o direct.o events.o intel.o intel_cores.o nmi.o rapl.o \
	      registers.o stack.o wipe.o)
else
pmuctl-y += src/arch/none.o
endif

ccflags-y := -I$(src)/include -I$(src)/src -I$(obj)/src
ccflags-y += -D'pr_fmt(format)=KBUILD_MODNAME ": " format'
ccflags-y += -DPMUCTL_VERSION='"$(shell cat $(src)/VERSION)"'

include $(src)/src/compat/probes.mk
