/* SPDX-License-Identifier: GPL-2.0-only */
/* Gathers the report, and prints it as text or as JSON. */
#ifndef PMUCTL_SELFTEST_FINDINGS_H
#define PMUCTL_SELFTEST_FINDINGS_H

#include <jansson.h>

#include "measure/device.h"
#include "util/message.h"

enum verdict { PASSED, FAILED, SKIPPED, NR_VERDICTS };

struct findings {
	bool is_json;
	json_t *report;
	json_t *checks;			/* of the current PMU */
	unsigned int nr[NR_VERDICTS];
};

void findings_begin(struct findings *findings, const struct device *device, bool is_json);
void findings_begin_pmu(struct findings *findings, const struct pmuctl_pmu_info *pmu, int cpu);
/* As text, it is printed at once: the next check may be the one that hangs. */
PRINTF_LIKE(4) void findings_add(struct findings *findings, enum verdict verdict,
				 const char *check, const char *format, ...);
void findings_end(struct findings *findings);

#endif
