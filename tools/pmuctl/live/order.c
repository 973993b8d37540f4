// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "analysis/replay.h"
#include "live/order.h"
#include "util/memory.h"

struct round {
	struct order *order;
	struct profile *profile;
	uint64_t horizon;
};

void order_add(void *order, const void *records, size_t size)
{
	struct backlog *backlog = &((struct order *)order)->backlog;

	if (backlog->size + size > backlog->capacity) {
		backlog->capacity = 2 * (backlog->size + size);
		backlog->bytes = check_memory(realloc(backlog->bytes, backlog->capacity));
	}
	memcpy(backlog->bytes + backlog->size, records, size);
	backlog->size += size;
}

static void pass_or_keep(const struct record *record, void *context)
{
	const struct round *round = context;
	struct order *order = round->order;

	if (record->time <= round->horizon) {
		profile_add(record, round->profile);
		return;
	}
	order_add(order, record->body.at - sizeof(record->header), record->header.size);
	order->latest = record->time;
}

void order_pass_on(struct order *order, struct profile *profile)
{
	struct round round = { order, profile, order->latest };
	struct backlog backlog = order->backlog;

	order->backlog = (struct backlog){};
	if (backlog.size)
		replay_bytes(profile->recorded, backlog.bytes, backlog.size, pass_or_keep, &round);
	free(backlog.bytes);
}

void order_drop(struct order *order)
{
	free(order->backlog.bytes);
	order->backlog = (struct backlog){};
}
