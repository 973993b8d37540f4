// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "commands.h"
#include "live/display.h"
#include "live/input.h"
#include "live/notices.h"
#include "live/plain.h"
#include "output/screen.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#define DEFAULT_DELAY		(2000 * NS_PER_MS)
#define FIRST_DELAY		(500 * NS_PER_MS)	/* so that a screen is not empty for long */
#define LONGEST_WAIT		(250 * NS_PER_MS)
#define DEFAULT_TOP_SORT	"dso,sym"
#define DEFAULT_PLAIN_ROWS	20

enum {
	OPTION_CHILDREN = FIRST_SAMPLER_OPTION, OPTION_NO_CHILDREN, OPTION_COMMS, OPTION_DSOS,
	OPTION_SYMBOLS, OPTION_STDIO, OPTION_ITERATIONS,
};

static const char usage[] =
	"usage: pmuctl top [OPTION]...\n\n"
	"Shows where the samples of the last five intervals fell, on all CPUs by default.\n"
	"Press h for the keys. With no terminal, it prints a table for each interval.\n\n"
	SAMPLING_USAGE
	CALL_GRAPH_USAGE
	"      --no-children     with call chains, leave out the shares with callees\n"
	"  -d, --delay SECONDS   the interval, from 0.1 to 3600 (2)\n"
	"  -z, --zero            show the last interval alone\n"
	"  -s, --sort KEYS       of comm, pid, tid, cpu, dso, sym and srcline (dso,sym)\n"
	"  -E, --entries N       the most rows to show (all, or 20 in plain text)\n"
	"      --comms NAMES     only these commands\n"
	"      --dsos NAMES      only these programs and libraries\n"
	"      --symbols NAMES   only these functions\n"
	"      --stdio           plain text, even on a terminal\n"
	"      --iterations N    stop after so many intervals\n";

struct top {
	struct feed feed;
	struct view view;
	uint64_t delay;		/* ns */
	uint64_t nr_left;	/* intervals */
	bool is_plain;
	bool needs_chains;
};

static uint64_t parse_delay(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if ((*end && strcmp(end, "s") != 0) || !(seconds >= 0.1 && seconds <= 3600))
		fail("bad value '%s' for -d; give seconds from 0.1 to 3600", text);
	return (uint64_t)(seconds * 1e9);
}

static void add_option(struct top *top, int letter, const char *value)
{
	struct filter *filter = &top->feed.options.filter;
	struct capture *capture = &top->feed.capture;

	switch (letter) {
	case 'd':
		top->delay = parse_delay(value);
		break;
	case 'z':
		top->feed.window.length = 1;
		break;
	case 's':
		keys_parse_option(&top->view.first_keys, value, DEFAULT_TOP_SORT);
		break;
	case 'E':
		top->view.max_rows = option_count("-E", value, INT32_MAX);
		break;
	case OPTION_CHILDREN:
	case OPTION_NO_CHILDREN:
		top->view.children = letter == OPTION_CHILDREN;
		top->needs_chains = top->view.children;
		break;
	case OPTION_COMMS:
		filter_add_names(&filter->commands, "--comms", value);
		break;
	case OPTION_DSOS:
		filter_add_names(&filter->objects, "--dsos", value);
		break;
	case OPTION_SYMBOLS:
		filter_add_names(&filter->functions, "--symbols", value);
		break;
	case OPTION_STDIO:
		top->is_plain = true;
		break;
	case OPTION_ITERATIONS:
		top->nr_left = option_count("--iterations", value, INT32_MAX);
		break;
	default:
		sampling_add_option(&capture->sampling, &capture->session, letter, value);
	}
}

static void parse_options(struct top *top, int argc, char **argv)
{
	static const struct option options[] = {
		{ "delay", required_argument, NULL, 'd' },
		{ "zero", no_argument, NULL, 'z' },
		{ "sort", required_argument, NULL, 's' },
		{ "entries", required_argument, NULL, 'E' },
		{ "children", no_argument, NULL, OPTION_CHILDREN },
		{ "no-children", no_argument, NULL, OPTION_NO_CHILDREN },
		{ "comms", required_argument, NULL, OPTION_COMMS },
		{ "dsos", required_argument, NULL, OPTION_DSOS },
		{ "symbols", required_argument, NULL, OPTION_SYMBOLS },
		{ "stdio", no_argument, NULL, OPTION_STDIO },
		{ "iterations", required_argument, NULL, OPTION_ITERATIONS },
		SAMPLING_OPTIONS, CALL_GRAPH_OPTIONS, HELP_OPTION, {}
	};
	struct capture *capture = &top->feed.capture;
	struct view *view = &top->view;
	int letter;

	while ((letter = next_option(argc, argv, options, usage)) >= 0)
		add_option(top, letter, optarg);
	if (optind < argc)
		fail("top runs no command such as '%s'; start it yourself and give -p its pid, or use 'pmuctl record'",
		     argv[optind]);
	sampling_finish_options(&capture->sampling, &capture->session, argv + optind);
	if (top->needs_chains && capture->sampling.call_graph.method == CALL_GRAPH_NONE)
		fail("--children needs call chains; add -g");
	view->children &= capture->sampling.call_graph.method != CALL_GRAPH_NONE;

	if (!view->first_keys.nr)
		keys_parse(&view->first_keys, DEFAULT_TOP_SORT);
	view->keys = view->first_keys;
	/* Any of these may be chosen later. */
	top->feed.options.keys = view->keys;
	keys_parse(&top->feed.options.keys, "comm,pid,tid,cpu,dso,sym");
}

static uint64_t time_left(const struct top *top)
{
	const struct feed *feed = &top->feed;
	bool is_first = !top->is_plain && !feed->window.nr;
	uint64_t delay = is_first ? MIN(top->delay, FIRST_DELAY) : top->delay;
	uint64_t elapsed = session_clock() - feed->interval_began;

	return feed->is_paused ? delay : delay - MIN(elapsed, delay);
}

/* Returns false when the target or a signal has ended it all. */
static bool wait_and_drain(struct top *top, int fd)
{
	uint64_t timeout = MIN(time_left(top), LONGEST_WAIT);
	int timeout_ms = (int)howmany(timeout, NS_PER_MS);
	bool goes_on = session_wait_for(&top->feed.capture.session, timeout_ms, fd);

	feed_drain(&top->feed);
	return goes_on;
}

static void run_plain(struct top *top)
{
	bool goes_on = true;

	top->view.max_rows = top->view.max_rows ?: DEFAULT_PLAIN_ROWS;
	notices_release();
	/* As "| head" expects. */
	signal(SIGPIPE, SIG_DFL);
	while (goes_on && top->nr_left && !ferror(stdout)) {
		goes_on = wait_and_drain(top, -1);
		if (goes_on && time_left(top))
			continue;
		feed_end_interval(&top->feed);
		plain_print(stdout, &top->view);
		top->nr_left--;
	}
}

static void run_on_screen(struct top *top)
{
	struct view *view = &top->view;

	view->max_rows = view->max_rows ?: SIZE_MAX;
	view_update(view);
	display_draw(view);
	while (top->nr_left && wait_and_drain(top, STDIN_FILENO)) {
		int nr_keys = input_take(view);

		if (nr_keys < 0)
			break;
		if (!time_left(top)) {
			feed_end_interval(&top->feed);
			view_update(view);
			top->nr_left--;
		} else if (!nr_keys) {
			continue;
		}
		display_draw(view);
	}
	screen_close();
	notices_release();
}

int top_main(int argc, char **argv)
{
	static struct top top = {
		.feed = { .capture.session.takes_no_command = true, .window.length = WINDOW_MAX },
		.view = { .feed = &top.feed, .children = true },
		.delay = DEFAULT_DELAY,
		.nr_left = UINT64_MAX,
	};

	parse_options(&top, argc, argv);
	notices_hold();
	feed_open(&top.feed);
	top.is_plain = top.is_plain || !screen_open();
	if (top.is_plain)
		run_plain(&top);
	else
		run_on_screen(&top);

	view_free(&top.view);
	feed_close(&top.feed);
	filter_free(&top.feed.options.filter);
	return EXIT_SUCCESS;
}
