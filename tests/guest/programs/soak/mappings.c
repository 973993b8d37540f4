// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/mman.h>

#include <direct.h>

#include "mappings.h"
#include "records.h"
#include "starve.h"
#include "verdict.h"

#define NR_MAPPINGS	4
#define DIRECT_PAGE	UINT32_MAX
#define READ_WRITE	(PROT_READ | PROT_WRITE)

static struct mapping {
	pthread_mutex_t lock;
	struct monitor *monitor;	/* or NULL */
	void *address;
	size_t length;
	uint32_t cpu;			/* or DIRECT_PAGE */
	uint64_t counts[MOST_EVENTS];	/* as last read directly */
} mappings[NR_MAPPINGS];

size_t ring_length(const struct monitor *monitor)
{
	return (1 + 2UL * monitor->draft.config.ring_pages) * getpagesize();
}

static int try_map(struct monitor *monitor, size_t length, int protection, int flags,
		   uint64_t offset, void **address)
{
	int err;

	starve_begin(4);
	*address = mmap(NULL, length, protection, flags, monitor->file, (off_t)offset);
	err = *address == MAP_FAILED ? -errno : 0;
	starve_end();
	return err == -EBADF && monitor->closed ? CLOSED : err;
}

struct pmuctl_ring_page *map_ring(struct monitor *monitor, uint32_t cpu)
{
	void *address;
	int err = try_map(monitor, ring_length(monitor), READ_WRITE, MAP_SHARED,
			  (uint64_t)cpu * getpagesize(), &address);

	return tally(OP_MMAP, ALLOW(err, monitor->draft.cpus >> cpu & 1 ? 0 : ENXIO)) ? address :
											NULL;
}

static void *map_direct_page(struct monitor *monitor)
{
	void *address;
	int err = try_map(monitor, monitor->direct.length, PROT_READ, MAP_SHARED,
			  monitor->direct.offset, &address);

	return tally(OP_MMAP, ALLOW(err, 0)) ? address : NULL;
}

void map_wrongly(struct monitor *monitor)
{
	size_t page = getpagesize(), length = ring_length(monitor);
	uint64_t offset = below(board->nr_cpus) * page;
	int protection = READ_WRITE, flags = MAP_SHARED;
	void *address;

	if (monitor->direct_reader && one_in(2)) {
		offset = monitor->direct.offset;
		length = monitor->direct.length;
	} else if (one_in(3)) {
		length += page;
	} else if (one_in(2)) {
		flags = MAP_PRIVATE;
	} else {
		protection |= PROT_EXEC;
	}
	check(!ALLOW(try_map(monitor, length, protection, flags, offset, &address), EINVAL, ENXIO),
	      "a mapping of %zu bytes at %#lx was allowed", length, offset);
	tally(OP_INVALID, true);
}

void unmap(void *address, size_t length)
{
	check(tally(OP_MUNMAP, !munmap(address, length)), "munmap: %m");
}

/* Sometimes a page goes first, which splits the mapping, or all its pages do. */
static void drop(struct mapping *mapping)
{
	size_t page = getpagesize();

	if (!mapping->monitor)
		return;
	if (one_in(4))
		mprotect((char *)mapping->address + below(mapping->length / page) * page, page,
			 PROT_NONE);
	if (one_in(4))
		madvise(mapping->address, mapping->length, MADV_DONTNEED);
	unmap(mapping->address, mapping->length);
	monitor_put(mapping->monitor);
	mapping->monitor = NULL;
}

void add_mapping(struct monitor *monitor)
{
	struct mapping *mapping = &ANY_OF(mappings);
	bool is_direct = monitor->direct_reader && !one_in(4);
	uint32_t cpu = is_direct ? DIRECT_PAGE : below(board->nr_cpus);
	void *address;

	if (!is_direct && !monitor->draft.config.ring_pages)
		return;
	address = is_direct ? map_direct_page(monitor) : map_ring(monitor, cpu);
	if (!address)
		return;

	pthread_mutex_lock(&mapping->lock);
	drop(mapping);
	monitor->nr_references++;
	mapping->monitor = monitor;
	mapping->address = address;
	mapping->length = is_direct ? monitor->direct.length : ring_length(monitor);
	mapping->cpu = cpu;
	memset(mapping->counts, 0, sizeof(mapping->counts));
	pthread_mutex_unlock(&mapping->lock);
}

/* It can be moved, but neither grown nor made executable. */
static void move(struct mapping *mapping)
{
	size_t length = mapping->length;
	void *place = mmap(NULL, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	check(mremap(mapping->address, length, 2 * length, MREMAP_MAYMOVE) == MAP_FAILED &&
	      mprotect(mapping->address, length, PROT_READ | PROT_EXEC), "a mapping gained ground");
	mapping->address = mremap(mapping->address, length, length, MREMAP_MAYMOVE | MREMAP_FIXED,
				  place);
	check(tally(OP_MREMAP, mapping->address == place), "mremap: %m");
}

static void scribble(struct mapping *mapping)
{
	struct monitor *monitor = mapping->monitor;
	struct pmuctl_ring_page *page = mapping->address;
	uint64_t *words = mapping->address;

	if (mapping->cpu == DIRECT_PAGE || !monitor->may_be_scribbled)
		return;
	pthread_mutex_lock(&monitor->rings_lock);
	monitor->scribbled |= 1U << mapping->cpu;
	for (unsigned int i = below(8); i; i--) {
		words[below(sizeof(*page) / sizeof(*words))] = random_edge();
		words[below(mapping->length / sizeof(*words))] = random_word();
	}
	page->tail = one_in(2) ? page->head - random_edge() : page->head + random_edge();
	pthread_mutex_unlock(&monitor->rings_lock);
	tally(OP_SCRIBBLE, true);
}

/* By the ABI's recipe. Fails if the page is not usable just now. */
static bool read_count(const struct pmuctl_direct_page *page, uint32_t index, uint64_t *count)
{
	const struct pmuctl_direct_value *values = (const void *)((const char *)page +
								  page->values_offset);
	uint32_t sequence;

	do {
		struct pmuctl_direct_value value;

		sequence = __atomic_load_n(&page->sequence, __ATOMIC_ACQUIRE);
		if (!(page->flags & PMUCTL_DIRECT_USABLE))
			return false;
		value = values[index];
		atomic_signal_fence(memory_order_seq_cst);
		*count = value.count;
		if (value.counter != PMUCTL_DIRECT_NONE)
			*count += (read_counter(value.counter) - value.raw) & value.mask;
		atomic_signal_fence(memory_order_seq_cst);
	} while (__atomic_load_n(&page->sequence, __ATOMIC_ACQUIRE) != sequence);
	return true;
}

static void read_directly(struct mapping *mapping)
{
	uint32_t index = below(mapping->monitor->draft.config.nr_events);
	uint64_t count = 0;

	if (mapping->monitor->direct_reader != self ||
	    !tally(OP_DIRECT_READ, read_count(mapping->address, index, &count)))
		return;
	check(count >= mapping->counts[index] || COUNTERS_MAY_LEAP,
	      "a direct count went back from %lu to %lu", mapping->counts[index], count);
	mapping->counts[index] = count;
}

static void read_mapping(struct mapping *mapping)
{
	if (mapping->cpu == DIRECT_PAGE)
		read_directly(mapping);
	else
		drain_ring(mapping->monitor, mapping->cpu, mapping->address);
	if (mapping->monitor->closed)
		saw(SAW_ORPHAN);
}

void use_any_mapping(void)
{
	static const struct choice choices[] = {
		CHOICE(70, read_mapping), CHOICE(27, scribble), CHOICE(1, move), CHOICE(2, drop),
	};
	struct mapping *mapping = &ANY_OF(mappings);

	if (pthread_mutex_trylock(&mapping->lock))
		return;
	if (mapping->monitor)
		CHOOSE(choices)->act(mapping);
	pthread_mutex_unlock(&mapping->lock);
}

void drop_mappings(void)
{
	for (struct mapping *mapping = mappings; mapping < mappings + NR_MAPPINGS; mapping++) {
		pthread_mutex_lock(&mapping->lock);
		drop(mapping);
		pthread_mutex_unlock(&mapping->lock);
	}
}
