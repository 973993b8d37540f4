// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: play WORD...
 *
 *	+NAME, -NAME	begin or end a region; a result other than 0 is printed
 *	TURNS		spin
 *	[ ... ]		in a thread, which is joined
 *	{ ... }		in a thread, which then stays
 *	< ... >		again and again in a thread, up to the exit
 *	( ... )		in a child, which is waited for
 *	empty		a region of that name with nothing in it
 *	report, quit	pmuctl_regions_report(), _exit()
 *	late		end the region "late" in an exit handler
 *	cd		go to the root directory
 */
#include <err.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <libpmuctl/regions.h>

#include "stage.h"

static sem_t is_through;

static void play(char **words);

static bool is_one_of(const char *word, const char *brackets)
{
	return word[0] && !word[1] && strchr(brackets, word[0]);
}

static void *run_thread(void *argument)
{
	char **words = argument;

	play(words + 1);
	if (**words == '[')
		return NULL;
	sem_post(&is_through);
	while (**words == '<')
		play(words + 1);
	for (;;)
		pause();
}

/* NOLINTBEGIN(misc-no-recursion): parts nest */
static void run_child(char **words)
{
	int status = -1;

	fflush(stdout);
	if (!fork()) {
		play(words + 1);
		exit(0);
	}
	wait(&status);
	if (status)
		errx(2, "the child's status is %#x", status);
}

/* Returns the closing bracket. */
static char **run_part(char **words)
{
	pthread_t thread;
	int depth = 1;

	if (**words == '(')
		run_child(words);
	else if (pthread_create(&thread, NULL, run_thread, words))
		errx(2, "cannot create a thread");
	else if (**words == '[')
		pthread_join(thread, NULL);
	else
		sem_wait(&is_through);

	while (depth) {
		words++;
		depth += is_one_of(*words, "[{<(") - is_one_of(*words, "]}>)");
	}
	return words;
}

static void end_late(void)
{
	pmuctl_region_end("late");
}

static int run_word(const char *word)
{
	if (*word == '+')
		return pmuctl_region_begin(word + 1);
	if (*word == '-')
		return pmuctl_region_end(word + 1);
	if (!strcmp(word, "report"))
		return pmuctl_regions_report();
	if (!strcmp(word, "late"))
		return atexit(end_late);
	if (!strcmp(word, "cd"))
		return chdir("/");
	if (!strcmp(word, "quit"))
		_exit(0);

	if (!strcmp(word, "empty")) {
		pmuctl_region_begin("empty");
		pmuctl_region_end("empty");
	} else if (*word >= '0' && *word <= '9') {
		stage_spin(strtoull(word, NULL, 10));
	} else {
		stage_act(word);
		errno = EDOM;
	}
	return 0;
}

static void play(char **words)
{
	for (; *words && !is_one_of(*words, "]}>)"); words++) {
		int result;

		if (is_one_of(*words, "[{<(")) {
			words = run_part(words);
			continue;
		}
		errno = EDOM;
		result = run_word(*words);
		/* EIO is that of a read that was made to fail. */
		if (errno != EDOM && errno != EIO)
			errx(2, "%s changed errno", *words);
		if (result)
			printf("%s: %s\n", *words, strerrorname_np(-result));
	}
}

/* NOLINTEND(misc-no-recursion) */

int main(int argc, char **argv)
{
	if (!setlocale(LC_ALL, ""))
		errx(2, "there is no such locale");
	sem_init(&is_through, 0, 0);
	play(argv + 1);
	return 0;
}
