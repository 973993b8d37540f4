// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "stat/chart.h"
#include "stat/results.h"
#include "util/memory.h"

#define INTERVALS_PER_HEADING 25

static bool is_table(const struct results *results)
{
	return !results->options->style.json && !results->options->style.separator;
}

void results_open(struct results *results, struct stat_options *options,
		  const struct session *session, const struct metrics *metrics)
{
	*results = (struct results){ options, session, metrics };
	if (options->plot)
		results->plot = plot_open(options->plot);
	output_file_open(&options->output);
	results->batch = check_memory(open_memstream(&results->text, &results->size));
}

static struct counts_metric evaluate(const struct metrics *metrics, size_t index,
				     const struct counts *counts, const struct counts_row *row)
{
	struct metric_result result = metrics_evaluate(metrics, index, counts->list, row->values,
						       counts->elapsed[0]);

	/* Only now is it known in which runs its events were. */
	if (counts_elapsed(counts, result.event) != counts->elapsed[0])
		result = metrics_evaluate(metrics, index, counts->list, row->values,
					  counts_elapsed(counts, result.event));
	return (struct counts_metric){
		result.event, result.name, result.unit, result.value, result.decimals, result.state,
	};
}

static void add_metrics(const struct results *results, struct counts *counts)
{
	size_t nr = metrics_count(results->metrics, counts->list);

	for (size_t at = 0; nr && at < counts->nr_rows; at++) {
		struct counts_row *row = counts->rows[at];

		if (!row->metrics)
			row->metrics = allocate(nr, sizeof(*row->metrics));
		row->nr_metrics = nr;
		for (size_t i = 0; i < nr; i++)
			row->metrics[i] = evaluate(results->metrics, i, counts, row);
	}
}

void results_add_interval(struct results *results, struct counts *counts)
{
	add_metrics(results, counts);
	if (results->plot)
		chart_add_interval(results->plot, counts, results->plotted);
	results->plotted = counts->time;
	if (is_table(results) && results->nr_intervals++ % INTERVALS_PER_HEADING == 0)
		counts_print_columns(results->batch, counts);
	counts_print(results->batch, counts, &results->options->style);
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void print_times(FILE *file, const struct session *session, const struct spread *elapsed)
{
	const struct rusage *used = &session->workload.usage;

	if (elapsed->nr > 1) {
		fprintf(file, "\n%18.9f +- %.9f seconds time elapsed  ( +-%6.2f%% )\n\n",
			elapsed->mean / 1e9, spread_error(elapsed) / 1e9, spread_percent(elapsed));
		return;
	}
	fprintf(file, "\n%18.9f seconds time elapsed\n\n", elapsed->mean / 1e9);
	if (target_is_command(&session->target))
		fprintf(file, "%18.9f seconds user\n%18.9f seconds sys\n\n",
			seconds(used->ru_utime), seconds(used->ru_stime));
}

void results_add_total(struct results *results, struct counts *counts,
		       const struct spread *elapsed)
{
	FILE *file = results->batch;

	add_metrics(results, counts);
	if (is_table(results)) {
		fputs("\n Performance counter stats for ", file);
		target_print(file, &results->session->target);
		if (elapsed->nr > 1)
			fprintf(file, " (%zu runs)", elapsed->nr);
		fputs(":\n\n", file);
	}
	counts_print(file, counts, &results->options->style);
	if (is_table(results))
		print_times(file, results->session, elapsed);
}

void results_flush(struct results *results)
{
	check_memory(fflush(results->batch) || ferror(results->batch) ? NULL : results->text);
	output_file_write(&results->options->output, results->text, results->size);
	rewind(results->batch);
}

static bool close_plot(const struct results *results, const struct words *caveats)
{
	char *title = target_describe(&results->session->target);
	bool written = plot_close(results->plot, title, caveats);

	free(title);
	return written;
}

bool results_close(struct results *results, const struct words *caveats)
{
	struct output_file *output = &results->options->output;
	bool written;

	results_flush(results);
	fclose(results->batch);
	free(results->text);
	written = output_file_close(output);
	/* CSV and JSON on standard error stay bare. */
	if (is_table(results) || !output_file_is_stderr(output)) {
		for (size_t i = 0; i < caveats->nr; i++)
			notice("%s", caveats->words[i]);
	}
	if (results->plot)
		written &= close_plot(results, caveats);
	return written;
}
