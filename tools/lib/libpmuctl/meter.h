/* SPDX-License-Identifier: MIT */
/* The short way for a thread to count a piece of its own code. */
#ifndef LIBPMUCTL_METER_H
#define LIBPMUCTL_METER_H

#include <libpmuctl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For calls that end a measurement, which should not include the dynamic linker's look-up. */
#ifdef __has_attribute
#if __has_attribute(__noplt__)
#define PMUCTL_BOUND_EARLY __attribute__((__noplt__))
#endif
#endif
#ifndef PMUCTL_BOUND_EARLY
#define PMUCTL_BOUND_EARLY
#endif

#define PMUCTL_ERROR_SIZE 512

/* It counts the thread that opened it, and is for one thread at a time. */
struct pmuctl_meter;

/*
 * Starts to count events, which are in perf's syntax. After a failure, error has
 * the cause and the next step, cut to error_size; that may be 0.
 */
int pmuctl_meter_open(const char *events, struct pmuctl_meter **meter, char *error,
		      size_t error_size);
/* Takes NULL too. */
void pmuctl_meter_close(struct pmuctl_meter *meter);

/*
 * Gives each event's value since the open or the last restart, and returns their
 * number, or -ENOSPC if that is above nr. size is that of one element.
 */
PMUCTL_BOUND_EARLY int pmuctl_meter_read(struct pmuctl_meter *meter, struct pmuctl_value *values,
					 uint32_t nr, uint32_t size);
int pmuctl_meter_restart(struct pmuctl_meter *meter);

uint32_t pmuctl_meter_count(const struct pmuctl_meter *meter);
/* NULL if there is no such event. */
const char *pmuctl_meter_name(const struct pmuctl_meter *meter, uint32_t index);
/* 1 if its thread reads with no system call, and else 0. */
int pmuctl_meter_is_direct(const struct pmuctl_meter *meter);

/* An enum pmuctl_state in a word or two, such as "exact"; never NULL. */
const char *pmuctl_state_text(uint32_t state);

#ifdef __cplusplus
}
#endif

#endif
