/* SPDX-License-Identifier: GPL-2.0-only */
/* The layout of perf.data, in the machine's own byte order. */
#ifndef PMUCTL_PROFILE_FORMAT_H
#define PMUCTL_PROFILE_FORMAT_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

#define FILE_MAGIC		0x32454c4946524550ULL	/* "PERFILE2" */
#define KERNEL_MAP_PREFIX	"[kernel.kallsyms]"

/* Records that perf's tools add to the kernel's. */
enum {
	RECORD_LAST_OF_KERNEL	= 21,	/* in Linux 6.12 */
	RECORD_FIRST_OF_TOOLS	= 64,
	RECORD_FINISHED_ROUND	= 68,
	RECORD_AUXTRACE		= 71,
	RECORD_COMPRESSED	= 81,
	RECORD_COMPRESSED2	= 83,
};

/* In the misc field of LOST_SAMPLES: a BPF filter dropped them, as it was asked to. */
#define MISC_LOST_TO_FILTER	(1U << 15)
/* In that of an entry of FEATURE_BUILD_ID: the byte after the id is its size. */
#define MISC_BUILD_ID_SIZE	(1U << 15)

enum feature {
	FEATURE_BUILD_ID	= 2,
	FEATURE_HOSTNAME	= 3,
	FEATURE_OSRELEASE	= 4,
	FEATURE_VERSION		= 5,
	FEATURE_ARCH		= 6,
	FEATURE_NRCPUS		= 7,
	FEATURE_CPUDESC		= 8,
	FEATURE_CPUID		= 9,
	FEATURE_TOTAL_MEM	= 10,
	FEATURE_CMDLINE		= 11,
	FEATURE_EVENT_DESC	= 12,
	FEATURE_STAT		= 19,
	FEATURE_CLOCKID		= 23,
	FEATURE_DIR_FORMAT	= 24,
	FEATURE_COMPRESSED	= 27,
	FEATURE_CLOCK_DATA	= 29,
};

/* A string is followed by at least one zero, up to a multiple of 8 bytes. */
static inline size_t padded_size(size_t length)
{
	return (length + 8) & ~7UL;
}

struct file_section {
	uint64_t offset;
	uint64_t size;
};

/* The data is followed by a file_section for each bit that is set in features. */
struct file_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size;	/* of a perf_event_attr and the section of its ids */
	struct file_section attrs;
	struct file_section data;
	struct file_section event_types;
	uint64_t features[4];
};

/* The bodies of records. All but task_body are followed by a name. */
struct comm_body {
	uint32_t pid, tid;
};

struct task_body {
	uint32_t pid, ppid;
	uint32_t tid, ptid;
	uint64_t time;
};

struct map_body {
	uint32_t pid, tid;
	uint64_t start, length, offset;
};

/*
 * For a program with no build id, size is 0 and contents_size that of an id made
 * of its bytes. perf then sees no id, and so does not refuse the file for lacking it.
 */
struct map_build {
	uint8_t size;
	uint8_t contents_size;
	uint16_t reserved;
	uint8_t bytes[20];
};

/* The mapped file was gone already, and no other may be taken for it. */
#define INODE_OF_NO_FILE UINT64_MAX

struct map2_body {
	struct map_body map;
	union {
		struct {
			uint32_t major, minor;
			uint64_t inode, generation;
		};
		struct map_build build;	/* with PERF_RECORD_MISC_MMAP_BUILD_ID */
	};
	uint32_t protection, flags;
};

#define RECORD_EVENT_UPDATE	78
#define EVENT_UPDATE_NAME	2

struct event_update_body {
	uint64_t type;
	uint64_t id;
};

#endif
