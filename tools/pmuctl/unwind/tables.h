/* SPDX-License-Identifier: GPL-2.0-only */
/* The unwind tables of the recorded build of a program or library. */
#ifndef PMUCTL_UNWIND_TABLES_H
#define PMUCTL_UNWIND_TABLES_H

#include "names/names.h"
#include "unwind/rule.h"

struct tables;

/* Returns NULL if that build is not to be had, or is for another ISA. It keeps no descriptor. */
struct tables *tables_open(struct names *names, struct object *object, const struct isa *isa);
/* A rule to free before the tables are closed, or NULL. */
struct rule *tables_find_rule(struct tables *tables, uint64_t place);
/* The file's bytes from a place on. */
struct cursor tables_code(const struct tables *tables, uint64_t place);
void tables_close(struct tables *tables);

#endif
