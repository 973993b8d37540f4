/* SPDX-License-Identifier: GPL-2.0-only */
/* Each takes its own name as argv[0], and returns the exit status. */
#ifndef PMUCTL_COMMANDS_H
#define PMUCTL_COMMANDS_H

int diff_main(int argc, char **argv);
int info_main(int argc, char **argv);
int list_main(int argc, char **argv);
int record_main(int argc, char **argv);
int report_main(int argc, char **argv);
int script_main(int argc, char **argv);
int selftest_main(int argc, char **argv);
int stat_main(int argc, char **argv);
int top_main(int argc, char **argv);

#endif
