/* SPDX-License-Identifier: MIT */
/*
 * Named regions, counted for each thread and summed up at exit. The environment
 * chooses the rest:
 *
 *	PMUCTL_EVENTS	in perf's syntax, or "none"; cycles,instructions by default
 *	PMUCTL_OUTPUT	a file, in which %p is the pid, or "-"; standard error by default
 *	PMUCTL_FORMAT	table, csv or json; by default as the file's name ends
 *
 * Results may be ignored: each kind of trouble is told once on standard error, and
 * the program goes on. Any thread may call, but no signal handler. errno is
 * kept, unless the counters cannot be read.
 */
#ifndef LIBPMUCTL_REGIONS_H
#define LIBPMUCTL_REGIONS_H

#include <libpmuctl/meter.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A region is known by its name, which is copied. It includes those inside it,
 * and counts once however deeply it is inside itself.
 */
PMUCTL_BOUND_EARLY int pmuctl_region_begin(const char *name);
/* -ENOENT means that the calling thread is not in that region. */
PMUCTL_BOUND_EARLY int pmuctl_region_end(const char *name);

/* Writes the summary so far, as before an exec or _exit(). It resets nothing. */
PMUCTL_BOUND_EARLY int pmuctl_regions_report(void);

#ifdef __cplusplus
}

namespace pmuctl {
/* A region that ends with its scope. name must last as long. */
class region {
public:
	explicit region(const char *name) noexcept : name_(name)
	{
		pmuctl_region_begin(name_);
	}

	~region()
	{
		pmuctl_region_end(name_);
	}

	region(const region &) = delete;

private:
	const char *const name_;
};

} /* namespace pmuctl */
#endif

#endif
