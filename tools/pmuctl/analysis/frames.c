// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/frames.h"
#include "util/memory.h"

void frames_init(struct frames *frames, struct names *names, const struct filter *filter,
		 bool by_line)
{
	*frames = (struct frames){
		.names = names,
		.filter = filter,
		.by_line = by_line,
		.spots = { offsetof(struct spot, nr), sizeof(struct spot) },
		.frames = { sizeof(struct frame), sizeof(struct frame) },
	};
}

/* In glibc, musl, their loaders, and Go. */
static bool starts_thread(const char *function)
{
	static const char *const names[] = {
		"main", "libc_start_main", "libc_start_main_impl", "libc_start_call_main",
		"libc_start_main_stage2", "start_thread", "thread_start", "clone", "clone3",
		"start_context", "startcontext", "dl_start", "dl_start_user", "runtime.goexit",
		"runtime.mstart", "runtime.rt0_go", "runtime.mcall",
	};
	size_t length;

	if (!function)
		return false;
	/* Many programs have a plain start() of their own. */
	if (!strcmp(function, "_start"))
		return true;
	function += strspn(function, "_");
	function += strncmp(function, "GI_", 3) ? 0 : 3 + strspn(function + 3, "_");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		length = strlen(names[i]);
		if (!strncmp(function, names[i], length) &&
		    (!function[length] || function[length] == '@' ||
		     !strcmp(function + length, ".abi0")))
			return true;
	}
	return false;
}

bool is_signal_return(struct names *names, struct object *object, uint64_t place)
{
	static const char *const trampolines[] = {
		"__restore", "__restore_rt", "__kernel_sigreturn", "__kernel_rt_sigreturn",
	};
	const struct function *function = names_find_function(names, object, place);

	if (!function || function->start != place)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(trampolines); i++) {
		if (!strcmp(function->name, trampolines[i]))
			return true;
	}
	return false;
}

static const char *line_of(struct frames *frames, const struct source *source)
{
	const char *slash, *line;
	char *text;

	if (!frames->by_line || !source->file)
		return NULL;
	slash = strrchr(source->file, '/');
	text = format_string("%s:%u", slash ? slash + 1 : source->file, source->line);
	line = pool_string(&frames->strings, text);
	free(text);
	return line;
}

static const struct frame *get_frame(struct frames *frames, struct frame *frame)
{
	frame->function = pool_string(&frames->strings, frame->function);
	frame->is_wanted = filter_takes_code(frames->filter, frame->object, frame->function);
	frame->starts_thread = !frame->in_kernel && !frame->inlined &&
			       starts_thread(frame->function);
	return index_get(&frames->frames, frame);
}

static void fill_spot(struct frames *frames, struct spot *spot, struct object *object)
{
	struct frame own = { object, .place = spot->place, .in_kernel = spot->in_kernel };
	uint64_t place = spot->place - spot->is_return;
	const struct function *function = NULL;
	const struct source *sources = NULL;
	size_t nr_sources = 0;

	if (object && spot->is_return && is_signal_return(frames->names, object, spot->place))
		place = spot->place;
	if (object)
		function = names_find_function(frames->names, object, place);
	if (function) {
		own.function = function->name;
		own.place = function->start;
	}
	if (object && (spot->is_expanded || frames->by_line))
		nr_sources = names_find_sources(frames->names, object, place, &sources);
	/* Unexpanded, the function answers for the lines that are inlined in it. */
	if (nr_sources)
		own.line = line_of(frames, &sources[spot->is_expanded ? nr_sources - 1 : 0]);

	spot->frames = allocate(nr_sources, sizeof(struct frame *));
	for (size_t i = 0; spot->is_expanded && i + 1 < nr_sources; i++) {
		struct frame inlined = {
			object, sources[i].inlined, line_of(frames, &sources[i]),
			.in_kernel = spot->in_kernel, .inlined = true,
		};

		if (inlined.function)
			spot->frames[spot->nr++] = get_frame(frames, &inlined);
	}
	spot->frames[spot->nr++] = get_frame(frames, &own);
}

const struct spot *frames_at(struct frames *frames, const struct map *map,
			     const struct step *step, bool expand)
{
	struct spot key = {
		.object = map ? map->object : NULL,
		.place = map ? map_place(map, step->address) : step->address,
		.in_kernel = step->in_kernel,
		.is_return = step->is_return,
		.is_expanded = expand,
	};
	struct spot *spot = index_get(&frames->spots, &key);

	if (!spot->nr)
		fill_spot(frames, spot, map ? map->object : NULL);
	return spot;
}

void frames_forget_jits(struct frames *frames)
{
	for (size_t i = 0; i < frames->spots.nr; i++) {
		struct spot *spot = frames->spots.items[i];

		if (!spot->object || spot->object->origin.kind != OBJECT_JIT)
			continue;
		free(spot->frames);
		spot->frames = NULL;
		spot->nr = 0;
	}
}

void frames_free(struct frames *frames)
{
	for (size_t i = 0; i < frames->spots.nr; i++) {
		struct spot *spot = frames->spots.items[i];

		free(spot->frames);
	}
	index_free(&frames->spots);
	index_free(&frames->frames);
	pool_free(&frames->strings);
}

const char *frame_object(const struct frame *frame)
{
	return frame->object ? frame->object->name : "[unknown]";
}

char *frame_label(const struct frame *frame)
{
	if (frame->function)
		return copy_string(frame->function);
	return format_string("%s+0x%" PRIx64, frame_object(frame), frame->place);
}

static int compare_strings(const char *left, const char *right)
{
	return strcmp(left ? left : "", right ? right : "");
}

int frame_compare(const struct frame *left, const struct frame *right)
{
	int order = compare_strings(left->function, right->function);

	if (!order)
		order = strcmp(frame_object(left), frame_object(right));
	if (!order)
		order = (left->place > right->place) - (left->place < right->place);
	return order ? order : compare_strings(left->line, right->line);
}
