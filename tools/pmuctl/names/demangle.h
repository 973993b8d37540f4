/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_NAMES_DEMANGLE_H
#define PMUCTL_NAMES_DEMANGLE_H

/* A C++ or Rust name as perf shows it, to free; NULL for any other. */
char *demangle(const char *name);

#endif
