/* SPDX-License-Identifier: GPL-2.0-only */
/* What /proc says about tasks. */
#ifndef PMUCTL_UTIL_PROC_H
#define PMUCTL_UTIL_PROC_H

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define PROC_NAME_SIZE 64
#define PROC_PATH_SIZE 80

/* Whether its pids are those of our namespace. */
bool proc_is_ours(void);
/* These return path. */
const char *proc_path(char path[PROC_PATH_SIZE], pid_t pid, const char *file);
const char *proc_path_of_descriptor(char path[PROC_PATH_SIZE], int fd);
/* Opens /proc/PID/FILE, or returns NULL. */
FILE *proc_open(pid_t pid, const char *file);
/* Opens /proc/PID/task, or returns NULL. */
DIR *proc_open_threads(pid_t pid);
/* Reads that, or /proc. Returns 0 at the end. */
pid_t proc_next_pid(DIR *directory);
bool proc_read_name(pid_t tid, char name[PROC_NAME_SIZE]);
/* From a file with lines of "KEY : VALUE", the first such value. To free, or NULL. */
char *proc_find_value(const char *path, const char *key);
/* The last number on a line of /proc/TID/status, or -1. */
int64_t proc_status_number(pid_t tid, const char *key);
/* Returns 0 if the thread is gone. */
pid_t proc_process_of(pid_t tid);
/* This one needs no /proc. */
bool proc_is_alive(pid_t tid);
/* When it started, by the wall clock. If it is gone, birth stays as it is. */
void proc_read_birth(pid_t pid, time_t *birth);

#endif
