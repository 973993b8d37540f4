// SPDX-License-Identifier: MIT
/*
 * usage: sampler [TURNS [EVENT]]
 *
 * Samples itself, and prints how many samples each function had. heavy() does three times the
 * work of light(). dladdr() finds their names, as the program is linked with -rdynamic.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libpmuctl/events.h>
#include <libpmuctl/samples.h>

#define ROUNDS		10
#define MOST_FUNCTIONS	64

static struct {
	const char *name;
	unsigned long nr_samples;
} functions[MOST_FUNCTIONS];
static unsigned long nr_lost, nr_throttles;

/* The compiler cannot see through it, so the loop is the same in each caller. */
static inline __attribute__((always_inline)) void spin(unsigned long turns)
{
	for (; turns; turns--)
		__asm__ volatile("nop" : "+r"(turns));
}

__attribute__((noinline)) void light(unsigned long turns)
{
	spin(turns);
}

__attribute__((noinline)) void heavy(unsigned long turns)
{
	spin(3 * turns);
}

static void check(int result, const char *action)
{
	if (result < 0)
		errx(1, "cannot %s: %s", action, strerror(-result));
}

static void count_sample(const struct pmuctl_sample *sample)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in this program */
	const void *address = (const void *)(uintptr_t)sample->ip;
	Dl_info place;
	const char *name = dladdr(address, &place) && place.dli_sname ? place.dli_sname : "?";
	size_t i = 0;

	while (i < MOST_FUNCTIONS - 1 && functions[i].name && strcmp(functions[i].name, name) != 0)
		i++;
	functions[i].name = i < MOST_FUNCTIONS - 1 ? name : "others";
	functions[i].nr_samples++;
}

/* A program that samples others would wait in poll(2) for pmuctl_fd() between these. */
static void drain(struct pmuctl_samples *samples)
{
	struct pmuctl_sample sample = { .size = sizeof(sample) };
	int result;

	while ((result = pmuctl_samples_next(samples, &sample)) > 0) {
		if (sample.kind == PMUCTL_KIND_SAMPLE)
			count_sample(&sample);
		else if (sample.kind == PMUCTL_KIND_LOST_SAMPLES)
			nr_lost += sample.nr_lost;
		else if (sample.kind == PMUCTL_KIND_THROTTLE)
			nr_throttles++;
	}
	check(result, "read the samples");
}

int main(int argc, char **argv)
{
	unsigned long turns = argc > 1 ? strtoul(argv[1], NULL, 10) : 10000000;
	const char *event = argc > 2 ? argv[2] : "cycles/period=100000/u";
	struct pmuctl_config config = {
		.size = sizeof(config),
		.flags = geteuid() ? 0 : PMUCTL_CONFIG_PARK_WATCHDOG,
		.target = PMUCTL_TARGET_TASKS,
		.sample_fields = PMUCTL_SAMPLE_IP,
		.ring_pages = 8,
	};
	struct pmuctl_monitor *monitor;
	struct pmuctl_samples *samples;
	struct pmuctl_events *events;
	pid_t self = 0;

	check(pmuctl_open(&monitor), "open " PMUCTL_DEVICE);
	check(pmuctl_events_new(&events), "make a list of events");
	if (pmuctl_events_add(events, monitor, event) ||
	    pmuctl_events_configure(events, monitor, &config))
		errx(1, "%s", pmuctl_events_error(events));
	check(pmuctl_attach_tasks(monitor, &self, 1, 0, NULL), "attach");
	check(pmuctl_samples_open(monitor, &config, &samples), "map the rings");

	for (int round = 0; round < ROUNDS; round++) {
		check(pmuctl_start(monitor), "start");
		light(turns);
		heavy(turns);
		check(pmuctl_stop(monitor), "stop");
		drain(samples);
	}

	for (size_t i = 0; i < MOST_FUNCTIONS && functions[i].name; i++)
		printf("%8lu %s\n", functions[i].nr_samples, functions[i].name);
	printf("%8lu lost\n%8lu throttles\n", nr_lost, nr_throttles);
	pmuctl_samples_close(samples);
	pmuctl_events_free(events);
	pmuctl_close(monitor);
	return 0;
}
