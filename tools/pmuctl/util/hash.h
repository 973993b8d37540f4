/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_UTIL_HASH_H
#define PMUCTL_UTIL_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_word(uint64_t sum, uint64_t word)
{
	sum = (sum ^ word) * 0x9e3779b97f4a7c15;
	return sum ^ sum >> 29;
}

static inline uint32_t hash_bytes(const void *bytes, size_t size)
{
	const unsigned char *at = bytes;
	uint64_t sum = 0, word;

	for (; size >= sizeof(word); size -= sizeof(word), at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		sum = hash_word(sum, word);
	}
	for (word = 0; size; size--)
		word = word << 8 | *at++;
	return hash_word(sum, word) >> 32;
}

#endif
