// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "output/json.h"
#include "selftest/findings.h"
#include "util/memory.h"
#include "util/text.h"

static const char *const verdict_names[NR_VERDICTS] = { "passed", "failed", "skipped" };

/* Takes over the text. */
static void add_fact(const struct findings *findings, json_t *object, const char *key, char *text)
{
	json_put(object, key, to_json_text(text));
	if (!findings->is_json) {
		printf("%-10s", key);
		text_print(stdout, text, "");
		putchar('\n');
	}
	free(text);
}

static bool identifies_cpu(const char *key)
{
	static const char *const keys[] = {
		"model name", "cpu family", "model", "stepping", "microcode",
		"CPU implementer", "CPU variant", "CPU part", "CPU revision",
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (!strcmp(key, keys[i]))
			return true;
	}
	return false;
}

/* Nothing in it tells one machine from another of its kind. */
static char *describe_cpu(int cpu)
{
	FILE *info = fopen("/proc/cpuinfo", "re"), *out;
	char *line = NULL, *text = NULL;
	size_t room = 0, size;
	long current = -1;

	out = check_memory(open_memstream(&text, &size));
	fprintf(out, "number %d", cpu);
	while (info && getline(&line, &room, info) > 0) {
		char *value = strstr(line, ": ");

		if (!value)
			continue;
		value += 2;
		value[strcspn(value, "\n")] = '\0';
		line[strcspn(line, "\t:")] = '\0';
		if (!strcmp(line, "processor"))
			current = strtol(value, NULL, 10);
		else if (current == cpu && identifies_cpu(line))
			fprintf(out, ", %s %s", line, value);
		else if (current == cpu && !strcmp(line, "flags") && strstr(value, " hypervisor"))
			fputs(", under a hypervisor", out);
	}
	free(line);
	if (info)
		fclose(info);
	return check_memory(fclose(out) ? NULL : text);
}

void findings_begin(struct findings *findings, const struct device *device, bool is_json)
{
	struct utsname kernel = {};

	*findings = (struct findings){ is_json, check_memory(json_object()) };
	uname(&kernel);
	add_fact(findings, findings->report, "utility", copy_string(PMUCTL_VERSION));
	add_fact(findings, findings->report, "module", copy_string(device->info.version));
	add_fact(findings, findings->report, "kernel",
		 format_string("%s %s %s", kernel.release, kernel.machine, kernel.version));
	json_put(findings->report, "pmus", json_array());
}

void findings_begin_pmu(struct findings *findings, const struct pmuctl_pmu_info *pmu, int cpu)
{
	json_t *object = json_object();

	json_push(json_object_get(findings->report, "pmus"), object);
	if (!findings->is_json)
		putchar('\n');
	add_fact(findings, object, "pmu", copy_string(pmu->name));
	add_fact(findings, object, "cpu", cpu < 0 ? copy_string("none") : describe_cpu(cpu));
	add_fact(findings, object, "counters",
		 format_string("%u general (%u bits), %u fixed (%u bits), held by %s",
			       pmu->nr_general, pmu->general_width, pmu->nr_fixed, pmu->fixed_width,
			       pmu->method));
	findings->checks = json_array();
	json_put(object, "checks", findings->checks);
}

void findings_add(struct findings *findings, enum verdict verdict, const char *check,
		  const char *format, ...)
{
	json_t *object = json_object();
	va_list arguments;
	char detail[400];

	va_start(arguments, format);
	vsnprintf(detail, sizeof(detail), format, arguments);
	va_end(arguments);

	findings->nr[verdict]++;
	json_put(object, "check", to_json_text(check));
	json_put(object, "result", to_json_text(verdict_names[verdict]));
	json_put(object, "detail", to_json_text(detail));
	json_push(findings->checks, object);
	if (findings->is_json)
		return;
	printf("  %-8s%-14s", verdict == FAILED ? "FAILED" : verdict_names[verdict], check);
	text_print(stdout, detail, "");
	putchar('\n');
	fflush(stdout);
}

void findings_end(struct findings *findings)
{
	for (enum verdict verdict = 0; verdict < NR_VERDICTS; verdict++)
		json_put(findings->report, verdict_names[verdict],
			 to_json_count(findings->nr[verdict]));
	if (findings->is_json) {
		json_print(stdout, findings->report);
		return;
	}
	printf("\n%u passed, %u failed, %u skipped\n", findings->nr[PASSED], findings->nr[FAILED],
	       findings->nr[SKIPPED]);
	json_decref(findings->report);
}
