// SPDX-License-Identifier: MIT
/* The calls. Each ends the thread's lap first, and begins the next one last. */
#include <errno.h>

#include <libpmuctl/regions.h>

#include "regions/process.h"

typedef int (*step_fn)(const char *name);

static int begin(const char *name)
{
	int err;

	if (!name)
		return -EINVAL;
	err = pmuctl_own_book ? 0 : pmuctl_process_join();
	if (!pmuctl_own_book)
		return err;
	pmuctl_book_lock(pmuctl_own_book);
	err = pmuctl_book_begin(pmuctl_own_book, name);
	pmuctl_book_unlock(pmuctl_own_book);
	return err;
}

static int end(const char *name)
{
	int err = -ENOENT;

	if (!name)
		return -EINVAL;
	if (pmuctl_own_book) {
		pmuctl_book_lock(pmuctl_own_book);
		err = pmuctl_book_end(pmuctl_own_book, name);
		pmuctl_book_unlock(pmuctl_own_book);
	}
	return err ? pmuctl_process_refuse_end(name) : 0;
}

static int report(const char *unused)
{
	return pmuctl_process_report();
}

/* Out of line, so that its registers are not saved and restored inside the laps. */
static __attribute__((noinline)) int between_laps(step_fn step, const char *name)
{
	struct pmuctl_book *book = pmuctl_own_book;
	int saved_errno = errno, err;

	if (pmuctl_lapping) {
		pmuctl_lapping = NULL;
		pmuctl_book_lock(book);
		pmuctl_book_settle(book);
		pmuctl_book_unlock(book);
	}
	err = step(name);

	book = pmuctl_own_book;
	if (book && book->nr_open && book->meter) {
		pmuctl_book_lock(book);
		book->is_in_lap = true;
		pmuctl_lapping = book->meter;
	}
	errno = saved_errno;
	return err;
}

static inline __attribute__((always_inline)) int call(step_fn step, const char *name)
{
	struct pmuctl_meter *meter = pmuctl_lapping;
	int err;

	if (meter)
		pmuctl_meter_end_lap(meter);
	err = between_laps(step, name);
	meter = pmuctl_lapping;
	if (meter) {
		/* The book is locked until the lap has a beginning that others can read. */
		pmuctl_meter_prepare_lap(meter);
		pmuctl_book_unlock(pmuctl_own_book);
		pmuctl_meter_begin_lap(meter);
	}
	return err;
}

int pmuctl_region_begin(const char *name)
{
	return call(begin, name);
}

int pmuctl_region_end(const char *name)
{
	return call(end, name);
}

int pmuctl_regions_report(void)
{
	return call(report, NULL);
}
