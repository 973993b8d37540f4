// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/wait.h>

#include "records.h"

struct pmuctl_config sampling(const struct pmuctl_event *events, uint32_t nr, uint64_t fields)
{
	struct pmuctl_config config = config_for(events, nr);

	pin_to(0);
	config.sample_fields = WORD_FIELDS | fields;
	config.ring_pages = 256;
	return config;
}

struct reader start_reader(struct pmuctl_config config, uid_t opener)
{
	struct reader reader = { config };

	assert_return_code(seteuid(opener), errno);
	reader.monitor = open_monitor();
	assert_return_code(seteuid(0), errno);

	assert_int_equal(pmuctl_configure(reader.monitor, &config), 0);
	reader.ring = open_ring(reader.monitor, 0);
	if (config.target == PMUCTL_TARGET_TASKS)
		attach(reader.monitor, 0, PMUCTL_TASK_INHERIT);
	assert_int_equal(pmuctl_start(reader.monitor), 0);
	return reader;
}

const struct perf_event_header *next_record(struct reader *reader)
{
	const struct perf_event_header *record;

	pmuctl_ring_consume(reader->ring, reader->last_size);
	reader->last_size = 0;
	if (!pmuctl_ring_peek(reader->ring, (const void **)&record))
		return NULL;
	assert_true(record->size && record->size % 8 == 0);
	reader->last_size = record->size;
	return record;
}

static struct words take(struct words *from, size_t nr)
{
	struct words taken = { from->at, nr };

	assert_true(nr <= from->nr);
	from->at += nr;
	from->nr -= nr;
	return taken;
}

static uint64_t take_word(struct words *from)
{
	return *take(from, 1).at;
}

static struct words take_part(struct words *chain, uint64_t marker)
{
	size_t nr = 0;

	if (!chain->nr || *chain->at != marker)
		return (struct words){};
	take_word(chain);
	for (; nr < chain->nr && chain->at[nr] < PERF_CONTEXT_MAX; nr++)
		assert_int_equal(chain->at[nr] >> 63, marker == PERF_CONTEXT_KERNEL);
	assert_true(nr);
	return take(chain, nr);
}

static void parse_chain(struct words *rest, uint32_t depth, struct sample *sample)
{
	struct words chain = take(rest, take_word(rest));

	sample->kernel = take_part(&chain, PERF_CONTEXT_KERNEL);
	sample->user = take_part(&chain, PERF_CONTEXT_USER);
	assert_int_equal(chain.nr, 0);
	assert_true(sample->kernel.nr + sample->user.nr <= depth);
	assert_int_equal(sample->kernel.nr > 0, sample->header.misc == PERF_RECORD_MISC_KERNEL);
	if (sample->kernel.nr || sample->user.nr)
		assert_int_equal(*(sample->kernel.at ?: sample->user.at), sample->ip);
}

static void parse_stack(struct words *rest, uint32_t most, struct sample *sample)
{
	uint64_t size = take_word(rest);

	assert_true(size <= most && size % 8 == 0);
	sample->stack = take(rest, size / 8);
	if (size)
		assert_int_equal(take_word(rest), size);
}

bool parse_sample(struct reader *reader, const struct perf_event_header *record,
		  struct sample *sample)
{
	const struct pmuctl_config *config = &reader->config;
	struct words rest = { (const uint64_t *)record, record->size / 8 };
	size_t fixed = offsetof(struct sample, kernel);

	if (record->type != PERF_RECORD_SAMPLE)
		return false;

	*sample = (struct sample){};
	memcpy(sample, take(&rest, fixed / 8).at, fixed);
	if (config->sample_fields & PMUCTL_SAMPLE_CALLCHAIN)
		parse_chain(&rest, config->chain_depth ?: 127, sample);
	if (config->sample_fields & PMUCTL_SAMPLE_REGS_USER)
		sample->abi = take_word(&rest);
	if (sample->abi != PERF_SAMPLE_REGS_ABI_NONE)
		sample->registers = take(&rest, __builtin_popcountll(config->user_registers));
	if (config->sample_fields & PMUCTL_SAMPLE_STACK_USER)
		parse_stack(&rest, config->user_stack_size, sample);
	assert_int_equal(rest.nr, 0);

	assert_in_range(sample->id, 1, config->nr_events);
	reader->seen[sample->id - 1].nr_written++;
	reader->seen[sample->id - 1].written += sample->weight;
	return true;
}

bool next_sample(struct reader *reader, struct sample *sample)
{
	const struct perf_event_header *record;

	while ((record = next_record(reader))) {
		if (parse_sample(reader, record, sample))
			return true;
	}
	return false;
}

struct pmuctl_ledger settle(struct reader *reader)
{
	struct pmuctl_ledger ledgers[MOST_EVENTS];
	struct sample sample;

	pmuctl_stop(reader->monitor);
	while (next_sample(reader, &sample))
		;
	assert_int_equal(pmuctl_read_ledgers(reader->monitor, ledgers, MOST_EVENTS,
					     sizeof(*ledgers)), 1);
	for (uint32_t i = 0; i < reader->config.nr_events; i++) {
		const struct pmuctl_ledger *ledger = &ledgers[i];

		assert_int_equal(ledger->nr_written, reader->seen[i].nr_written);
		assert_int_equal(ledger->written, reader->seen[i].written);
		assert_int_equal(ledger->written + ledger->lost + ledger->throttled +
				 ledger->filtered + ledger->open,
				 value_of(reader->monitor, i).count);
	}
	return ledgers[0];
}

pid_t run_as(uid_t user, const char *program, const char *argument)
{
	pid_t child = fork();
	int status;

	if (!child) {
		if (!setuid(user))
			execlp(program, program, argument, NULL);
		_exit(127);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
	return child;
}
