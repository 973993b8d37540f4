// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stage.h"

#ifdef __aarch64__
#define COUNT_DOWN	"subs %0, %0, #1; b.ne 1b"
#else
#define COUNT_DOWN	"dec %0; jnz 1b"
#endif

void stage_spin(uint64_t turns)
{
	__asm__ volatile("1: .rept 62; nop; .endr; " COUNT_DOWN : "+r"(turns) : : "cc");
}

/* FILE=TEXT: this thread writes it. */
void stage_act(const char *word)
{
	const char *text = strchr(word, '=');
	char *path = text ? strndup(word, text - word) : NULL;
	FILE *file = path ? fopen(path, "w") : NULL;

	if (!file || fputs(text + 1, file) < 0 || fclose(file))
		err(2, "%s", word);
	free(path);
}
