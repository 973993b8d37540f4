// SPDX-License-Identifier: GPL-2.0-only
#include <link.h>
#include <sys/auxv.h>

#include "names/files.h"
#include "names/vdso.h"

int vdso_open_ours(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const ElfW(Ehdr) * header = (const void *)getauxval(AT_SYSINFO_EHDR);

	/* The whole file is mapped, and its section headers come last. */
	if (!header || !header->e_shoff)
		return -1;
	return open_bytes(header, header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
}
