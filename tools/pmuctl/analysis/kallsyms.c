// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "analysis/kallsyms.h"
#include "profile/proc.h"

/* Of a function's names, perf shows the last that is listed. */
static void add_function(struct symbols *symbols, const struct kernel_symbol *symbol)
{
	if (symbols->nr && symbols->sorted[symbols->nr - 1].start == symbol->address)
		free(symbols->sorted[--symbols->nr].name);
	symbols_add(symbols, symbol->address, 0, BINDING_GLOBAL, symbol->name);
}

/* kallsyms has no sizes, so a function ends at the next; the last gets a page. */
static void set_sizes(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->nr; i++) {
		struct symbol *symbol = &symbols->sorted[i];

		symbol->size = i + 1 < symbols->nr ? symbol[1].start - symbol->start : 4096;
	}
}

const char *kallsyms_load(struct symbols *symbols, const struct kernel_identity *kernel,
			  const char *module)
{
	struct kernel_symbol symbol;
	uint64_t address = 0;
	struct utsname host;
	FILE *file;

	uname(&host);
	if (!kernel->symbol)
		return "its address was not recorded";
	if (kernel->release && strcmp(kernel->release, host.release) != 0)
		return "another kernel is running";
	file = fopen("/proc/kallsyms", "re");
	if (!file)
		return strerror(errno);

	while (proc_next_symbol(file, &symbol)) {
		if (!address && !strcmp(symbol.name, kernel->symbol))
			address = symbol.address;
		if (strchr("tTwW", symbol.type) && symbol.name[0] != '$' &&
		    !strcmp(symbol.module, module))
			add_function(symbols, &symbol);
	}
	fclose(file);

	if (!address || address != kernel->address) {
		symbols_free(symbols);
		*symbols = (struct symbols){};
		return address ? "the machine has been restarted" :
				 "/proc/kallsyms hides its addresses from you";
	}
	symbols_sort(symbols);
	set_sizes(symbols);
	return NULL;
}
