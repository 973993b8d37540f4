// SPDX-License-Identifier: GPL-2.0-only
/* The parser of events, on each made-up machine. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "../tools/machines.h"
#include "events/failure.h"
#include "fuzzer.h"

static void check_list(const struct pmuctl_specs *list)
{
	assert(list->nr && !(list->specs->event.flags & PMUCTL_EVENT_GROUPED));
	for (size_t i = 0; i < list->nr; i++) {
		uint32_t flags = list->specs[i].event.flags;

		assert(*list->specs[i].name && !list->specs[i].text);
		assert(!(flags & PMUCTL_EVENT_GROUPED && flags & PMUCTL_GROUP_FLAGS));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	for (size_t i = 0; i < NR_MACHINES; i++) {
		struct pmuctl_catalog catalog = { machines[i] };
		struct pmuctl_specs list = {};

		if (read_events(&catalog, text, &list))
			assert(!list.nr && strstr(pmuctl_failure(), "; "));
		else
			check_list(&list);
		pmuctl_specs_truncate(&list, 0);
	}
	free(text);
	return 0;
}
