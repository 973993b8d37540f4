// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <perfmon/pfmlib_perf_event.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "events/pfm.h"
#include "events/spec.h"

#define LIBRARY		"libpfm.so.4"
#define ALL_LEVELS	(PFM_PLM0 | PFM_PLM3 | PFM_PLMH)
/* A later libpfm4 knows more PMUs than our header does. */
#define MAX_PMUS	4096
#define LOAD(name)	(pfm.name = (typeof(pfm.name))dlsym(library, "pfm_" #name))

static struct {
	typeof(pfm_initialize) *initialize;
	typeof(pfm_strerror) *strerror;
	typeof(pfm_find_event) *find_event;
	typeof(pfm_get_pmu_info) *get_pmu_info;
	typeof(pfm_get_event_next) *get_event_next;
	typeof(pfm_get_event_info) *get_event_info;
	typeof(pfm_get_event_attr_info) *get_event_attr_info;
	typeof(pfm_get_os_event_encoding) *get_os_event_encoding;
	/* It folds letter case by the thread's locale, and Turkish has another 'i'. */
	locale_t locale;
	bool is_loaded;
} pfm;

/* It stays, since the program may use it too. Once initialized, it only reads its tables. */
static void load(void)
{
	void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);

	pfm.locale = newlocale(LC_ALL_MASK, "C", NULL);
	pfm.is_loaded = library && pfm.locale && LOAD(initialize) && LOAD(strerror) &&
			LOAD(find_event) && LOAD(get_pmu_info) && LOAD(get_event_next) &&
			LOAD(get_event_info) && LOAD(get_event_attr_info) &&
			LOAD(get_os_event_encoding);
	/* After a failure here, it finds no events. */
	if (pfm.is_loaded)
		pfm.initialize();
}

bool pmuctl_pfm_is_installed(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return pfm.is_loaded;
}

static bool get_core_pmu(int number, pfm_pmu_info_t *pmu)
{
	*pmu = (pfm_pmu_info_t){ .size = sizeof(*pmu) };
	return !pfm.get_pmu_info(number, pmu) && pmu->is_present && pmu->type == PFM_PMU_TYPE_CORE;
}

static bool get_event(int index, pfm_event_info_t *event)
{
	*event = (pfm_event_info_t){ .size = sizeof(*event) };
	return index >= 0 && !pfm.get_event_info(index, PFM_OS_NONE, event);
}

static bool get_unit_mask(const pfm_event_info_t *event, int index, pfm_event_attr_info_t *mask)
{
	*mask = (pfm_event_attr_info_t){ .size = sizeof(*mask) };
	return !pfm.get_event_attr_info(event->idx, index, PFM_OS_NONE, mask) &&
	       mask->type == PFM_ATTR_UMASK;
}

/* By its name alone: what follows "PMU::EVENT" does not matter. */
static bool find_core_event(const char *name, pfm_event_info_t *event)
{
	const char *colons = strstr(name, "::"), *start = colons ? colons + 2 : name;
	struct pmuctl_word word = { 0, start - name + strcspn(start, ":.") };
	locale_t before = uselocale(pfm.locale);
	char base[PMUCTL_WORD_SIZE];
	int index = pfm.find_event(pmuctl_word_copy(base, name, word));
	pfm_pmu_info_t pmu;

	uselocale(before);
	return get_event(index, event) && get_core_pmu(event->pmu, &pmu);
}

/* With a value or without. */
static bool has_attribute(const char *name, const char *choices)
{
	char key[PMUCTL_WORD_SIZE];

	for (name = strpbrk(name, ":."); name; name = strpbrk(name + 1, ":.")) {
		pmuctl_word_copy(key, name, (struct pmuctl_word){ 1, strcspn(name + 1, ":.=") });
		if (pmuctl_is_among(key, choices))
			return true;
	}
	return false;
}

/* It never excludes a hypervisor's mode that the CPU lacks, so only the name can ask for that. */
static unsigned int asked_by(const char *name, const struct perf_event_attr *attr)
{
	return (attr->exclude_user ? 0 : PMUCTL_ASKS_USER) |
	       (attr->exclude_kernel ? 0 : PMUCTL_ASKS_KERNEL) |
	       (attr->exclude_hv || !has_attribute(name, "h") ? 0 : PMUCTL_ASKS_HYPERVISOR);
}

int pmuctl_pfm_encode(const char *name, struct pmuctl_pfm_event *event, const char **why)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };
	pfm_event_info_t info;
	unsigned int asked;
	locale_t before;
	int result;

	if (!pmuctl_pfm_is_installed() || strchr(name, ',') || !find_core_event(name, &info))
		return -ENOENT;
	/* Its answer does not tell these from its default, which is not ours. */
	*why = "guests and the host are chosen by a last G or H here";
	if (has_attribute(name, "g mg mh"))
		return -EINVAL;

	before = uselocale(pfm.locale);
	result = pfm.get_os_event_encoding(name, ALL_LEVELS, PFM_OS_PERF_EVENT, &argument);
	uselocale(before);
	if (result) {
		*why = pfm.strerror(result);
		return -EINVAL;
	}
	*why = "it has no mode left to count, as u=0 does not imply k=1";
	asked = asked_by(name, &attr);
	if (!asked)
		return -EINVAL;
	*event = (struct pmuctl_pfm_event){
		attr.config, attr.config1, has_attribute(name, "u k h") ? asked : 0,
		.is_offcore = pmuctl_is_among(info.name, "ocr* offcore*"),
		.is_architectural = info.pmu == PFM_PMU_INTEL_X86_ARCH,
	};
	return 0;
}

bool pmuctl_pfm_has_unit_mask(const char *name, const char *mask)
{
	pfm_event_attr_info_t attribute;
	pfm_event_info_t event;

	if (!pmuctl_pfm_is_installed() || !find_core_event(name, &event))
		return false;
	for (int i = 0; i < event.nattrs; i++) {
		if (get_unit_mask(&event, i, &attribute) && pmuctl_same_name(attribute.name, mask))
			return true;
	}
	return false;
}

static void visit_one(const pfm_event_info_t *event, const pfm_event_attr_info_t *mask,
		      pmuctl_pfm_visitor *visit, void *context)
{
	char name[PMUCTL_WORD_SIZE];

	snprintf(name, sizeof(name), "%s%s%s", event->name, mask ? "." : "",
		 mask ? mask->name : "");
	for (char *letter = name; *letter; letter++)
		*letter = pmuctl_lower(*letter);
	visit(context, name, (mask ? mask->desc : event->desc) ?: "");
}

static void visit_event(const pfm_event_info_t *event, pmuctl_pfm_visitor *visit, void *context)
{
	pfm_event_attr_info_t mask;
	bool has_masks = false;

	for (int i = 0; i < event->nattrs; i++) {
		if (get_unit_mask(event, i, &mask)) {
			visit_one(event, &mask, visit, context);
			has_masks = true;
		}
	}
	if (!has_masks)
		visit_one(event, NULL, visit, context);
}

void pmuctl_pfm_visit(pmuctl_pfm_visitor *visit, void *context)
{
	for (int number = 0; pmuctl_pfm_is_installed() && number < MAX_PMUS; number++) {
		pfm_event_info_t event;
		pfm_pmu_info_t pmu;

		if (!get_core_pmu(number, &pmu))
			continue;
		for (int i = pmu.first_event; get_event(i, &event); i = pfm.get_event_next(i))
			visit_event(&event, visit, context);
	}
}
