// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/signals.h"
#include "profile/dumps.h"
#include "profile/flight.h"
#include "profile/outcome.h"
#include "util/clock.h"
#include "util/memory.h"

struct dumps {
	struct capture *capture;
	const struct description *description;
	const char *path;
	struct flight flight;
	uint64_t lost_sideband;
	pid_t child;	/* that is writing one, or 0 */
	bool failed;
};

static bool was_mapped(const void *history, const struct build_id *id)
{
	return sources_have(&((const struct history *)history)->sources, id);
}

static void drain(struct dumps *dumps)
{
	if (capture_drain(dumps->capture, &dumps->flight.sink))
		flight_end_pass(&dumps->flight);
	dumps->capture->builds.keeper.horizon = dumps->flight.horizon;
	dumps->lost_sideband = capture_lost_sideband(dumps->capture);
}

/* Returns the number of samples. The file gets its name when it is whole. */
static uint64_t write_file(struct dumps *dumps, struct writer *writer, const char *path)
{
	uint64_t nr_samples;

	writer_open(writer, path, dumps->description);
	/* However old such a loss is, the history may lack something for it. */
	sink_add_lost_sideband(&writer->sink, dumps->lost_sideband);
	nr_samples = flight_tell(&dumps->flight, &writer->sink);
	outcome_close(writer, &dumps->capture->builds);
	writer_publish(writer);
	return nr_samples - writer->nr_unwritten;
}

/* As perf names it: local time, to the hundredth of a second. */
static char *name_dump(const char *path)
{
	uint64_t now = clock_read(CLOCK_REALTIME);
	time_t seconds = (time_t)(now / NS_PER_SECOND);
	struct tm local;
	char date[32];

	strftime(date, sizeof(date), "%Y%m%d%H%M%S", localtime_r(&seconds, &local));
	return format_string("%s.%s%02u", path, date,
			     (unsigned int)(now % NS_PER_SECOND / (NS_PER_SECOND / 100)));
}

static bool write_dump(struct dumps *dumps)
{
	char *path = name_dump(dumps->path);
	struct writer writer;
	unsigned long long nr_samples = write_file(dumps, &writer, path);

	notice("dumped %llu samples to %s", nr_samples, writer.path);
	free(path);
	return !writer.error;
}

/* A child has the memory as it is now, and leaves us free to empty the rings. */
static void begin_dump(struct dumps *dumps)
{
	pid_t child = fork();

	if (!child) {
		pmuctl_close(dumps->capture->session.device.monitor);
		exit(write_dump(dumps) ? EXIT_SUCCESS : EXIT_OUR_FAILURE);
	}
	if (child > 0)
		dumps->child = child;
	else
		dumps->failed |= !write_dump(dumps);
}

static void reap(struct dumps *dumps, int flags)
{
	int status = 0;

	if (!dumps->child || !waitpid(dumps->child, &status, flags))
		return;
	if (WIFSIGNALED(status))
		notice("a dump was killed by signal %d; send SIGUSR2 again", WTERMSIG(status));
	dumps->failed |= status;
	dumps->child = 0;
}

static void fly(struct dumps *dumps, int requests)
{
	struct session *session = &dumps->capture->session;
	bool running = true, wanted = false;

	session_start(session);
	while (running) {
		running = session_wait_for(session, SESSION_WAIT_MS, requests);
		if (!running)
			session_stop(session);
		wanted |= signals_take(requests);
		drain(dumps);
		reap(dumps, running ? WNOHANG : 0);
		if (wanted && !dumps->child) {
			begin_dump(dumps);
			wanted = false;
		}
	}
	reap(dumps, 0);
}

bool dumps_run(struct capture *capture, const struct description *description, const char *path,
	       int requests)
{
	size_t ring_size = capture->sampling.config.ring_pages * sysconf(_SC_PAGESIZE);
	struct dumps dumps = { capture, description, path };
	struct pmuctl_ledger total;
	struct writer writer;

	writer_check(path);
	flight_init(&dumps.flight, capture->nr_rings * ring_size);
	capture->builds.keeper.was_mapped = was_mapped;
	capture->builds.keeper.context = &dumps.flight.history;
	capture_add_existing(capture, &dumps.flight.history_sink);
	fly(&dumps, requests);

	total = outcome_total(capture, NULL);
	total.nr_written = write_file(&dumps, &writer, path);
	outcome_print(capture, &total, writer.path);
	flight_free(&dumps.flight);
	return !dumps.failed && !writer.error;
}
