// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "measure/refusal.h"
#include "output/counts.h"
#include "profile/outcome.h"
#include "util/memory.h"
#include "util/proc.h"

/* The last losses have no LOST record, so the file gets each event's total. */
struct pmuctl_ledger outcome_total(const struct capture *capture, const struct sink *sink)
{
	const struct session *session = &capture->session;
	size_t nr = session->events.nr;
	struct pmuctl_ledger *ledgers = allocate(nr, sizeof(*ledgers)), sum = {};

	device_expect(pmuctl_read_ledgers(session->device.monitor, ledgers, nr, sizeof(*ledgers)),
		      "read the totals");
	for (size_t i = 0; i < nr; i++) {
		if (sink && ledgers[i].nr_lost)
			sink_add_record(sink, PERF_RECORD_LOST_SAMPLES, 0, &ledgers[i].nr_lost,
					sizeof(ledgers[i].nr_lost), NULL, i + 1);
		sum.nr_written += ledgers[i].nr_written;
		sum.nr_lost += ledgers[i].nr_lost;
		sum.time_throttled += ledgers[i].time_throttled;
	}
	free(ledgers);
	return sum;
}

void outcome_close(struct writer *writer, struct builds *builds)
{
	struct pool listed = { sizeof(struct listed_build) };
	char path[PROC_PATH_SIZE];
	struct stat file;

	/* The file is read back by its descriptor, as it may have been moved. */
	writer_commit(writer);
	proc_path_of_descriptor(path, writer->fd);
	if (!stat(path, &file) && S_ISREG(file.st_mode) && (uint64_t)file.st_size >= writer->end &&
	    !access(path, R_OK))
		builds_settle(builds, path, &listed);
	writer_close(writer, &listed);
	pool_free(&listed);
	if (writer->error)
		notice_write_error(writer->path, writer->error);
}

static void explain_state(const struct event_list *list, size_t index,
			  const struct pmuctl_value *value)
{
	char *name = event_list_describe(list, index);

	if (value->state == PMUCTL_STATE_EVICTED)
		notice("%s was evicted, and lacks samples: " EVICTED_MESSAGE, name);
	else if (value->time_running < value->time_enabled)
		notice("%s had a counter for only %.2f%% of the time; use fewer events at once, or pin it with :D",
		       name, counts_coverage(value));
	if (value->state == PMUCTL_STATE_SPOILED)
		notice("the samples of %s are spoiled: " SPOILED_MESSAGE, name);
	free(name);
}

static void explain_gaps(const struct capture *capture, const struct pmuctl_ledger *sum)
{
	const struct session *session = &capture->session;
	struct pmuctl_value *values = session_read(session);
	unsigned long long lost_sideband = capture_lost_sideband(capture);
	bool incomplete = false;

	for (size_t i = 0; i < session->events.nr; i++) {
		explain_state(&session->events, i, &values[i]);
		incomplete |= values[i].state == PMUCTL_STATE_INCOMPLETE;
	}
	free(values);

	if (incomplete)
		notice_incomplete(session->target.whole_cpus);
	if (sum->nr_lost)
		notice("a full ring lost %llu samples; raise -m, or sample less often",
		       sum->nr_lost);
	if (lost_sideband)
		notice("a full ring lost %llu records of names and mappings, so names may be missing or wrong; raise -m",
		       lost_sideband);
	if (sum->time_throttled)
		notice("sampling was throttled to spare the CPU; sample less often");
}

void outcome_print(const struct capture *capture, const struct pmuctl_ledger *total,
		   const char *path)
{
	explain_gaps(capture, total);
	notice("wrote %llu samples to %s (%llu lost, %.3f ms throttled)", total->nr_written, path,
	       total->nr_lost, (double)total->time_throttled / 1e6);
}
