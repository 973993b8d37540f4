// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "measure/control.h"
#include "util/memory.h"
#include "util/text.h"
#include "util/words.h"

/* perf sends the terminating zero too, and its clients read all five bytes. */
static const char answer[] = "ack\n";

static const char *const names[] = {
	[CONTROL_ENABLE] = "enable",
	[CONTROL_DISABLE] = "disable",
	[CONTROL_STOP] = "stop",
	[CONTROL_PING] = "ping",
};

/* With both ends open here, the other side may come and go. */
static int open_fifo(const char *path, int unwanted_mode)
{
	struct stat status;
	int fd;

	if (!stat(path, &status) && !S_ISFIFO(status.st_mode))
		fail("%s is not a FIFO; make one for --control with mkfifo", path);
	fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		fail("cannot open %s: %s; make a FIFO for --control with mkfifo", path,
		     strerror(errno));
	return fd;
}

static int take_descriptor(const char *text, int unwanted_mode)
{
	const char *at = text;
	uint64_t fd;
	int flags;

	if (!text_take_number(&at, INT_MAX, &fd) || *at)
		fail("bad descriptor '%s' for --control; give numbers, as in fd:3,4", text);
	flags = fcntl((int)fd, F_GETFL);
	if (flags < 0 || (flags & O_ACCMODE) == unwanted_mode)
		fail("descriptor %d is not open for %s; open it for --control, as with %d<>FIFO",
		     (int)fd, unwanted_mode == O_WRONLY ? "reading" : "writing", (int)fd);
	return (int)fd;
}

static bool are_one_fifo(int a, int b)
{
	struct stat first, second;

	return !fstat(a, &first) && !fstat(b, &second) && S_ISFIFO(first.st_mode) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void control_open(struct control *control, const char *text)
{
	bool by_path = text_starts_with(text, "fifo:");
	int (*get)(const char *word, int unwanted_mode) = by_path ? open_fifo : take_descriptor;
	struct words ends = {};

	if (by_path || text_starts_with(text, "fd:"))
		words_split(&ends, strchr(text, ':') + 1);
	if (!ends.nr || ends.nr > 2 || !*ends.words[0])
		fail("bad value '%s' for --control; give fifo:CTL[,ACK] or fd:CTL[,ACK]", text);

	*control = (struct control){ true, get(ends.words[0], O_WRONLY), -1 };
	if (ends.nr > 1 && *ends.words[1])
		control->answers = get(ends.words[1], O_RDONLY);
	words_free(&ends);
	if (are_one_fifo(control->commands, control->answers))
		fail("--control would read its own answers; give it two FIFOs");
}

int control_fd(const struct control *control)
{
	return control->is_open ? control->commands : -1;
}

/* An inherited descriptor may be a blocking one, and its flags are not ours to change. */
static bool is_ready(int fd, short event)
{
	return poll(&(struct pollfd){ fd, event }, 1, 0) > 0;
}

static enum control_command recognize(const struct control *control)
{
	size_t length = control->length;

	while (length && isspace((unsigned char)control->line[length - 1]))
		length--;
	for (size_t i = CONTROL_ENABLE; i < ARRAY_SIZE(names); i++) {
		if (length == strlen(names[i]) && !strncasecmp(control->line, names[i], length))
			return i;
	}
	return CONTROL_NONE;
}

/* Returns whether the line has ended. What does not fit is dropped. */
static bool read_line(struct control *control)
{
	while (control->is_open && is_ready(control->commands, POLLIN)) {
		char byte;
		ssize_t size = read(control->commands, &byte, 1);

		if (size <= 0) {
			control->is_open = size && (errno == EAGAIN || errno == EINTR);
			return false;
		}
		if (control->length && (byte == '\n' || !byte))
			return true;
		if (control->length < sizeof(control->line) &&
		    (control->length || (byte && !isspace((unsigned char)byte))))
			control->line[control->length++] = byte;
	}
	return false;
}

enum control_command control_next(struct control *control)
{
	bool has_ended = read_line(control);
	enum control_command command = recognize(control);

	/* As in perf, a command needs no newline. */
	if (!has_ended && !command)
		return CONTROL_NONE;
	if (!command)
		notice("ignoring the control command '%.*s'; send enable, disable, stop or ping, with no event's name",
		       (int)control->length, control->line);
	control->length = 0;
	return command ? command : CONTROL_PING;
}

/* If nobody reads the answers, they must not hold us up. */
void control_answer(const struct control *control)
{
	if (is_ready(control->answers, POLLOUT) &&
	    write(control->answers, answer, sizeof(answer)) < 0)
		notice("cannot answer a control command: %s; keep ACK open, or leave it out",
		       strerror(errno));
}
