// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <string.h>

#include "measure/options.h"
#include "output/csv.h"
#include "output/json.h"
#include "stat/options.h"
#include "util/duration.h"
#include "util/text.h"

#define MOST_REPEATS			1000000
#define SHORTEST_INTERVAL		(NS_PER_MS / 10)
#define SHORTEST_THREAD_INTERVAL	(10 * NS_PER_MS)
#define LONGEST_INTERVAL		(NS_PER_SECOND * 60 * 60 * 24)
#define FINE_INTERVAL			(10 * NS_PER_MS)

static const char usage[] =
	"usage: pmuctl stat [OPTION]... [--] [COMMAND [ARGUMENT]...]\n\n"
	"Counts events until COMMAND exits, or else until Ctrl-C.\n\n"
	"  -e, --event EVENTS    such as cycles:u,instructions; see 'pmuctl list'\n"
	"  -d, --detailed        add events of the caches; more with -dd and -ddd\n"
	"  -M, --metrics NAMES   these metrics or groups of them; 'list' shows all\n"
	"      --metric-file FILE  has more metrics\n"
	SESSION_USAGE
	"      --for-each-cgroup NAMES\n"
	"                        all the events in each; regular expressions will do\n"
	"      --affinity        visit each CPU instead of interrupting it\n\n"
	"  -r, --repeat N        run COMMAND N times, and give the mean and its error\n"
	"      --exact           run it once for each set of events that fits the counters\n"
	"      --timeout MS      end then, and send COMMAND a SIGTERM\n"
	PHASES_USAGE
	"  -I, --interval-print MS  print the counts this often; 0.1 at least\n"
	"      --interval-count N   end after N intervals\n"
	"      --summary         print the totals after them\n"
	"      --no-csv-summary  without the word 'summary' in CSV\n"
	"      --plot FILE       draw them as a web page\n\n"
	"  -A, --no-aggr         a line for each CPU\n"
	"      --per-core, --per-die, --per-socket, --per-thread\n"
	"      --no-scale        as counted, even if the events took turns\n"
	"      --no-big-num      no commas in the table's numbers\n"
	"  -x, --field-separator SEP\n"
	"                        print perf's CSV columns\n"
	"  -j, --json            print perf's JSON, an object on each line\n"
	"  -o, --output FILE     print there, and not on standard error\n"
	"      --append          keep what FILE holds\n"
	"      --log-fd N        print to that descriptor\n";

enum {
	OPTION_FOR_EACH_CGROUP = FIRST_OWN_OPTION,
	OPTION_AFFINITY,
	OPTION_METRIC_FILE,
	OPTION_EXACT,
	OPTION_TIMEOUT,
	OPTION_CONTROL,
	OPTION_INTERVAL_COUNT,
	OPTION_SUMMARY,
	OPTION_NO_CSV_SUMMARY,
	OPTION_PLOT,
	OPTION_PER_CORE,
	OPTION_PER_DIE,
	OPTION_PER_SOCKET,
	OPTION_PER_THREAD,
	OPTION_SCALE,
	OPTION_NO_SCALE,
	OPTION_NO_BIG_NUM,
	OPTION_APPEND,
	OPTION_LOG_FD,
};

static const struct option known[] = {
	{ "detailed", no_argument, NULL, 'd' },
	{ "metrics", required_argument, NULL, 'M' },
	{ "metric-file", required_argument, NULL, OPTION_METRIC_FILE },
	{ "for-each-cgroup", required_argument, NULL, OPTION_FOR_EACH_CGROUP },
	{ "affinity", no_argument, NULL, OPTION_AFFINITY },
	{ "repeat", required_argument, NULL, 'r' },
	{ "exact", no_argument, NULL, OPTION_EXACT },
	{ "timeout", required_argument, NULL, OPTION_TIMEOUT },
	{ "delay", required_argument, NULL, 'D' },
	{ "control", required_argument, NULL, OPTION_CONTROL },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "interval-count", required_argument, NULL, OPTION_INTERVAL_COUNT },
	{ "summary", no_argument, NULL, OPTION_SUMMARY },
	{ "no-csv-summary", no_argument, NULL, OPTION_NO_CSV_SUMMARY },
	{ "plot", required_argument, NULL, OPTION_PLOT },
	{ "no-aggr", no_argument, NULL, 'A' },
	{ "per-core", no_argument, NULL, OPTION_PER_CORE },
	{ "per-die", no_argument, NULL, OPTION_PER_DIE },
	{ "per-socket", no_argument, NULL, OPTION_PER_SOCKET },
	{ "per-thread", no_argument, NULL, OPTION_PER_THREAD },
	{ "scale", no_argument, NULL, OPTION_SCALE },
	{ "no-scale", no_argument, NULL, OPTION_NO_SCALE },
	{ "big-num", no_argument, NULL, 'B' },
	{ "no-big-num", no_argument, NULL, OPTION_NO_BIG_NUM },
	{ "field-separator", required_argument, NULL, 'x' },
	{ "json", no_argument, NULL, 'j' },
	{ "json-output", no_argument, NULL, 'j' },
	{ "output", required_argument, NULL, 'o' },
	{ "append", no_argument, NULL, OPTION_APPEND },
	{ "log-fd", required_argument, NULL, OPTION_LOG_FD },
	SESSION_OPTIONS, HELP_OPTION, {}
};

static int parse_log_fd(const char *text)
{
	int fd = (int)option_count("--log-fd", text, INT_MAX), flags = fcntl(fd, F_GETFL);

	if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
		fail("descriptor %d is not open for writing; open it for --log-fd, as with %d>FILE",
		     fd, fd);
	return fd;
}

static void choose_split(struct stat_options *options, enum counts_split split)
{
	if (options->split && options->split != split)
		fail("-A, --per-core, --per-die, --per-socket and --per-thread each choose the rows; give one of them");
	options->split = split;
}

/* These three return whether the option is one of theirs. */
static bool add_output_option(struct stat_options *options, int letter)
{
	switch (letter) {
	case 'A':
		choose_split(options, SPLIT_CPU);
		return true;
	case OPTION_PER_CORE:
		choose_split(options, SPLIT_CORE);
		return true;
	case OPTION_PER_DIE:
		choose_split(options, SPLIT_DIE);
		return true;
	case OPTION_PER_SOCKET:
		choose_split(options, SPLIT_SOCKET);
		return true;
	case OPTION_PER_THREAD:
		choose_split(options, SPLIT_THREAD);
		return true;
	case OPTION_SCALE:
	case OPTION_NO_SCALE:
		options->style.unscaled = letter == OPTION_NO_SCALE;
		return true;
	case 'B':
	case OPTION_NO_BIG_NUM:
		options->style.is_ungrouped = letter == OPTION_NO_BIG_NUM;
		return true;
	case 'x':
		options->style.separator = csv_parse_separator(optarg);
		return true;
	case 'j':
		options->style.json = true;
		return true;
	case 'o':
		options->output.path = strcmp(optarg, "-") ? optarg : NULL;
		return true;
	case OPTION_APPEND:
		options->output.appends = true;
		return true;
	case OPTION_LOG_FD:
		options->output.log_fd = parse_log_fd(optarg);
		return true;
	default:
		return false;
	}
}

static bool add_interval_option(struct stat_options *options, int letter)
{
	switch (letter) {
	case 'I':
		options->interval = duration_parse(optarg, "-I");
		return true;
	case OPTION_INTERVAL_COUNT:
		options->nr_intervals = option_count("--interval-count", optarg, UINT32_MAX);
		return true;
	case OPTION_SUMMARY:
		options->summary = true;
		return true;
	case OPTION_NO_CSV_SUMMARY:
		options->style.marks_summary = false;
		return true;
	case OPTION_PLOT:
		options->plot = optarg;
		return true;
	default:
		return false;
	}
}

static bool add_run_option(struct stat_options *options, struct session *session, int letter)
{
	switch (letter) {
	case 'd':
		options->detail++;
		return true;
	case 'M':
		words_add(&options->metrics.names, optarg);
		return true;
	case OPTION_METRIC_FILE:
		words_add(&options->metrics.files, optarg);
		return true;
	case OPTION_FOR_EACH_CGROUP:
		words_split(&session->cgroups.each, optarg);
		return true;
	case OPTION_AFFINITY:
		session->by_affinity = true;
		return true;
	case 'r':
		options->nr_repeats = option_count("-r", optarg, MOST_REPEATS);
		return true;
	case OPTION_EXACT:
		options->exact = true;
		return true;
	case OPTION_TIMEOUT:
		session->timeout = duration_parse(optarg, "--timeout");
		return true;
	case 'D':
		schedule_parse(&session->schedule, optarg);
		return true;
	case OPTION_CONTROL:
		control_open(&session->control, optarg);
		return true;
	default:
		return false;
	}
}

static void check_intervals(const struct stat_options *options)
{
	if (!options->interval) {
		if (options->nr_intervals || options->plot)
			fail("%s is about intervals; add -I, as in -I 100",
			     options->plot ? "--plot" : "--interval-count");
		return;
	}
	if (options->interval < SHORTEST_INTERVAL || options->interval > LONGEST_INTERVAL)
		fail("the interval is out of range; give -I from 0.1 to %llu ms, which is a day",
		     LONGEST_INTERVAL / NS_PER_MS);
	if (options->split == SPLIT_THREAD && options->interval < SHORTEST_THREAD_INTERVAL)
		fail("threads are not read that often; use -I %llu or more, or leave out --per-thread",
		     SHORTEST_THREAD_INTERVAL / NS_PER_MS);
}

static void check_runs(const struct stat_options *options, const struct session *session)
{
	const char *option = options->exact ? "--exact" : "-r";

	if (!options->exact && options->nr_repeats == 1)
		return;
	if (!session->target.command && !session->timeout)
		fail("%s needs runs that end; give a command, or --timeout", option);
	if (options->interval)
		fail("%s makes several runs, and -I follows one; give one of them", option);
	if (options->split == SPLIT_THREAD)
		fail("%s makes several runs, whose threads may differ; leave out --per-thread",
		     option);
}

static void choose_threads(struct session *session)
{
	struct target *target = &session->target;

	if (target->some_cpus || cgroups_are_chosen(&session->cgroups))
		fail("--per-thread cannot be limited to CPUs or cgroups; use -a, -p, -t or a command");
	target->all_tasks = target->whole_cpus;
	target->whole_cpus = false;
}

static void print_notice_as_comment(const char *line)
{
	fputs("# pmuctl: ", stderr);
	text_print(stderr, line, "");
	fputc('\n', stderr);
}

static void print_notice_as_json(const char *line)
{
	fputs("{\"notice\" : ", stderr);
	json_print_text(stderr, line);
	fputs("}\n", stderr);
}

static void finish_output(struct stat_options *options)
{
	struct counts_style *style = &options->style;

	if (style->json && style->separator)
		fail("-x and --json both choose the format; give one of them");
	if (options->output.path && options->output.log_fd)
		fail("-o and --log-fd both say where to print; give one of them");
	style->marks_summary &= options->summary;
	style->is_fine = options->interval && options->interval < FINE_INTERVAL;
	options->output.is_bare = style->json;
	if (!output_file_is_stderr(&options->output))
		return;
	if (style->json)
		notice_print_by(print_notice_as_json);
	else if (style->separator)
		notice_print_by(print_notice_as_comment);
}

void stat_options_parse(struct stat_options *options, struct session *session, int argc,
			char **argv)
{
	int letter;

	*options = (struct stat_options){ .nr_repeats = 1, .style.marks_summary = true };
	while ((letter = next_option(argc, argv, known, usage)) >= 0) {
		if (!add_output_option(options, letter) && !add_interval_option(options, letter) &&
		    !add_run_option(options, session, letter))
			session_add_option(session, letter, optarg);
	}
	finish_output(options);
	session_finish_options(session, argv + optind);
	session_check_phases(session);
	check_intervals(options);
	check_runs(options, session);
	if (options->split == SPLIT_THREAD)
		choose_threads(session);
}
