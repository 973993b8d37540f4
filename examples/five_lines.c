// SPDX-License-Identifier: MIT
/* usage: five_lines [TURNS [EVENTS]]. Counts a loop with a meter. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include <libpmuctl/meter.h>

#define MOST_EVENTS 32

static void work(unsigned long turns)
{
	while (turns--)
		__asm__ volatile("nop");
}

int main(int argc, char **argv)
{
	unsigned long turns = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000000;
	const char *events = argc > 2 ? argv[2] : "cycles:u,instructions:u";
	struct pmuctl_value values[MOST_EVENTS];
	char error[PMUCTL_ERROR_SIZE];
	struct pmuctl_meter *meter;
	int nr;

	if (pmuctl_meter_open(events, &meter, error, sizeof(error)))
		errx(1, "%s", error);
	work(turns);
	nr = pmuctl_meter_read(meter, values, MOST_EVENTS, sizeof(*values));

	if (nr < 0)
		errx(1, "cannot read the events; name %d at most", MOST_EVENTS);
	for (int i = 0; i < nr; i++) {
		uint32_t state = values[i].state;

		if (state == PMUCTL_STATE_EXACT || state == PMUCTL_STATE_SCALED)
			printf("%llu ", values[i].estimate);
		printf("%s (%s)\n", pmuctl_meter_name(meter, i), pmuctl_state_text(state));
	}
	pmuctl_meter_close(meter);
	return 0;
}
