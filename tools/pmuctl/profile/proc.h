/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of /proc that say where code is mapped. */
#ifndef PMUCTL_PROFILE_PROC_H
#define PMUCTL_PROFILE_PROC_H

#include <stdbool.h>
#include <stdio.h>

#include "profile/format.h"

struct kernel_symbol {
	uint64_t address;	/* 0 if it is hidden from us */
	char name[512];
};

/* Takes a line of /proc/PID/maps apart, and returns its name. */
const char *proc_parse_map(char *line, struct map2_body *body);
/* Reads a line of /proc/kallsyms. */
bool proc_next_symbol(FILE *kallsyms, struct kernel_symbol *symbol);

#endif
