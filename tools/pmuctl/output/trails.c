// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "output/trails.h"
#include "util/index.h"
#include "util/memory.h"
#include "util/text.h"

struct frame_label {
	const struct frame *frame;
	struct label *label;
};

static const char *keep_text(struct trails *trails, const char *raw, const char *special)
{
	char *escaped = text_escape(raw, special);
	const char *kept = pool_string(&trails->strings, escaped);

	free(escaped);
	return kept;
}

/* It frees raw. */
static struct label *get_label(struct trails *trails, char *raw, const char *object, size_t kinds,
			       const char *special)
{
	struct label label = {
		.text = keep_text(trails, raw, special),
		.object = keep_text(trails, object, ""),
		.kinds = kinds,
	};

	free(raw);
	return pool_get(&trails->labels, (char *)&label + trails->labels.head_size,
			sizeof(label) - trails->labels.head_size);
}

static char *name_task(const struct task *task)
{
	if (task->tid)
		return format_string("%s-%d/%d", task->command, (int)task->pid, (int)task->tid);
	if (task->pid)
		return format_string("%s-%d", task->command, (int)task->pid);
	return copy_string(task->command);
}

static size_t kinds_of(const struct frame *frame)
{
	return (frame->in_kernel ? LABEL_KERNEL : 0) | (frame->inlined ? LABEL_INLINED : 0) |
	       (frame->function ? 0 : LABEL_UNNAMED);
}

void trails_make(struct trails *trails, const struct event_profile *event, const char *special)
{
	struct index frames = { sizeof(void *), sizeof(struct frame_label) };
	struct pool tasks = { sizeof(void *) };

	*trails = (struct trails){
		.trails = allocate(event->stacks.nr, sizeof(*trails->trails)),
		.nr = event->stacks.nr,
		.labels.head_size = offsetof(struct label, text),
	};
	for (size_t i = 0; i < trails->nr; i++) {
		const struct stack *stack = event->stacks.items[i];
		const struct task *task = &stack->task;
		uintptr_t key[] = { (uintptr_t)task->command, task->pid, task->tid };
		struct label **labels = allocate(stack->depth + 1, sizeof(void *));
		struct label **root = pool_get(&tasks, key, sizeof(key));

		if (!*root)
			*root = get_label(trails, name_task(task), "", LABEL_TASK, special);
		labels[0] = *root;
		for (size_t j = 0; j < stack->depth; j++) {
			const struct frame *frame = stack->frames[j];
			struct frame_label *known = index_get(&frames, &frame);

			if (!known->label)
				known->label = get_label(trails, frame_label(frame),
							 frame_object(frame), kinds_of(frame),
							 special);
			labels[stack->depth - j] = known->label;
		}
		trails->trails[i] = (struct trail){ stack, labels, stack->depth + 1 };
	}
	index_free(&frames);
	pool_free(&tasks);
}

void trails_free(struct trails *trails)
{
	for (size_t i = 0; i < trails->nr; i++)
		free(trails->trails[i].labels);
	free(trails->trails);
	pool_free(&trails->labels);
	pool_free(&trails->strings);
}
