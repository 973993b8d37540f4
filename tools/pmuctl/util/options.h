/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_UTIL_OPTIONS_H
#define PMUCTL_UTIL_OPTIONS_H

#include <getopt.h>
#include <stdint.h>

#define HELP_OPTION { "help", no_argument, NULL, 'h' }

/*
 * getopt_long(), with the short options taken from the long ones. It stops at
 * the first operand, and deals with --help and with mistakes itself.
 */
int next_option(int argc, char **argv, const struct option *options, const char *usage);
void expect_no_operands(int argc, char **argv);
/* The value of an option that takes a number from 1 to most. A mistake ends the program. */
uint64_t option_count(const char *option, const char *text, uint64_t most);

#endif
