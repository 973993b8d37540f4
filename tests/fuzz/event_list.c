// SPDX-License-Identifier: GPL-2.0-only
/* The reader of vendors' event lists, and the use of what it has read. */
#include <assert.h>
#include <string.h>

#include "../tools/machines.h"
#include "fuzzer.h"

static void use_entry(void *catalog, const struct pmuctl_entry *entry)
{
	struct pmuctl_specs list = {};

	if (entry->source != PMUCTL_SOURCE_LIST)
		return;
	assert(entry->description);
	read_events(catalog, entry->name, &list);
	pmuctl_specs_truncate(&list, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pmuctl_catalog catalog = { machines[size % NR_MACHINES] };
	FILE *file = fmemopen((void *)data, size, "r");

	if (!file)
		return 0;
	if (!pmuctl_db_read(&catalog.db, file, "list.json", ""))
		pmuctl_catalog_visit(&catalog, use_entry, &catalog);
	pmuctl_db_truncate(&catalog.db, 0);
	fclose(file);
	return 0;
}
