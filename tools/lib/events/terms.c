// SPDX-License-Identifier: MIT
#include <string.h>

#include "events/failure.h"
#include "events/terms.h"

/* Between single quotes, it may hold anything. Returns where it ends. */
static size_t read_word(const char *text, size_t *at, struct pmuctl_word *word)
{
	size_t start = *at + strspn(text + *at, PMUCTL_BLANKS), end;
	const char *quote = text[start] == '\'' ? strchr(text + start + 1, '\'') : NULL;

	word->start = start + !!quote;
	word->length = quote ? (size_t)(quote - text) - word->start :
			       strcspn(text + start, PMUCTL_BLANKS ",/={}");
	end = word->start + word->length + !!quote;
	*at = end + strspn(text + end, PMUCTL_BLANKS);
	return end;
}

void pmuctl_term_read(const char *text, size_t *at, struct pmuctl_term *term)
{
	size_t start = *at + strspn(text + *at, PMUCTL_BLANKS), end;
	struct pmuctl_word key;

	end = read_word(text, at, &key);
	pmuctl_word_copy(term->key, text, key);
	term->value = (struct pmuctl_word){ end, 0 };
	term->has_value = text[*at] == '=';
	if (term->has_value) {
		++*at;
		end = read_word(text, at, &term->value);
	}
	term->whole = (struct pmuctl_word){ start, end - start };
}

bool pmuctl_term_is_common(const struct pmuctl_term *term)
{
	return pmuctl_is_among(term->key, "period freq name");
}

int pmuctl_term_number(const char *text, const struct pmuctl_term *term, uint64_t *number)
{
	const char *value = text + term->value.start;

	*number = 1;
	if (!term->has_value || pmuctl_read_number(value, number) == value + term->value.length)
		return 0;
	return pmuctl_fail_at(EINVAL, text, term->whole,
			      "bad value for %s; give a whole number of up to 64 bits, such as 60 or 0x3c",
			      term->key);
}

bool pmuctl_term_next(const struct pmuctl_spec *spec, size_t *at, struct pmuctl_term *term)
{
	if (!*at)
		*at = spec->terms.start;
	while (*at < spec->terms.start + spec->terms.length) {
		pmuctl_term_read(spec->text, at, term);
		++*at;
		if (!pmuctl_term_is_common(term))
			return true;
	}
	return false;
}
