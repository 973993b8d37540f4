/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes jansson's values from ours. Running out of memory ends the program. */
#ifndef PMUCTL_OUTPUT_JSON_H
#define PMUCTL_OUTPUT_JSON_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

#include "util/words.h"

/* Any bytes, escaped as in a table. NULL gives null. */
json_t *to_json_text(const char *text);
json_t *to_json_count(uint64_t count);
/* A part of a profile. */
json_t *to_json_weight(uint64_t weight, uint64_t nr_samples, uint64_t total);
json_t *to_json_words(const struct words *list);
/* These two take over the value. */
void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);
/* The same text as a quoted string, for output that is laid out by hand. */
void json_print_text(FILE *file, const char *text);
/* Prints it with a newline, and frees it. */
void json_print(FILE *file, json_t *value);

#endif
