// SPDX-License-Identifier: MIT
/*
 *	list  = (event | "{" event ("," event)* "}" [":" modifiers]) ["," list]
 *	event = name [":" modifiers] | name "/" [term ("," term)*] "/" [[":"] modifiers]
 */
#include <stdlib.h>
#include <string.h>

#include "events/failure.h"
#include "events/generic.h"
#include "events/perf_only.h"
#include "events/terms.h"

#define NAME_SIGNS	"_-.:=*"
/* Either case will do, but for the two meanings of h. */
#define MODIFIERS	"uUkKhHgGdDeEwW"
#define ALL_MODIFIERS	MODIFIERS "pPISbR"
/* After a name in libpfm4's spelling, the others could be unit masks, such as E or DP. */
#define SURE_MODIFIERS	"uUkKhHgGDeWp"

struct parser {
	struct pmuctl_specs *list;
	const char *text;
	size_t at;
};

#define MISTAKE(parser, word, ...) pmuctl_fail_at(EINVAL, (parser)->text, word, __VA_ARGS__)

static char peek(struct parser *parser)
{
	parser->at += strspn(parser->text + parser->at, PMUCTL_BLANKS);
	return parser->text[parser->at];
}

static bool take(struct parser *parser, char wanted)
{
	bool found = peek(parser) == wanted;

	parser->at += found;
	return found;
}

static struct pmuctl_word take_word(struct parser *parser)
{
	struct pmuctl_word word;

	peek(parser);
	word.start = parser->at;
	word.length = strcspn(parser->text + word.start, PMUCTL_BLANKS ",{}/");
	parser->at += word.length;
	return word;
}

/* What stands where something else should. */
static struct pmuctl_word intruder(struct parser *parser)
{
	struct pmuctl_word word = take_word(parser);

	if (!word.length && parser->text[word.start])
		word.length = 1;
	return word;
}

static bool is_letter(char letter)
{
	return pmuctl_lower(letter) >= 'a' && pmuctl_lower(letter) <= 'z';
}

static int check_modifiers(struct parser *parser, struct pmuctl_word word, bool of_group)
{
	const char *letters = parser->text + word.start;
	char typed[PMUCTL_WORD_SIZE];

	pmuctl_word_copy(typed, parser->text, word);
	for (size_t i = 0; i < word.length; i++) {
		const char *ability = pmuctl_perf_only_modifier(letters[i]);
		struct pmuctl_word letter = { word.start + i, 1 };

		if (ability)
			return pmuctl_fail_at(EOPNOTSUPP, parser->text, letter,
					      "%s (':%c') is not supported; " PMUCTL_USE_PERF,
					      ability, letters[i]);
		if (pmuctl_lower(letters[i]) == 'w' && !of_group)
			return MISTAKE(parser, letter,
				       "only a group can be weak; put W after it, as in {a,b}:W");
	}
	if (!word.length || word.length >= sizeof(typed) || typed[strspn(typed, MODIFIERS ":")] ||
	    !is_letter(letters[word.length - 1]))
		return MISTAKE(parser, word, "unknown modifier ':%s'; use u, k, h, G, H, D, e or W",
			       typed);
	return 0;
}

static unsigned int asked_by(const char *letters)
{
	return (strpbrk(letters, "uU") ? PMUCTL_ASKS_USER : 0) |
	       (strpbrk(letters, "kK") ? PMUCTL_ASKS_KERNEL : 0) |
	       (strchr(letters, 'h') ? PMUCTL_ASKS_HYPERVISOR : 0) |
	       (strpbrk(letters, "gG") ? PMUCTL_ASKS_GUEST : 0) |
	       (strchr(letters, 'H') ? PMUCTL_ASKS_HOST : 0);
}

/* They apply to the events from first on. */
static int apply_modifiers(struct parser *parser, size_t first, struct pmuctl_word word,
			   bool of_group)
{
	struct pmuctl_specs *list = parser->list;
	char letters[PMUCTL_WORD_SIZE], shown[PMUCTL_WORD_SIZE] = "", *end = shown;
	int err = check_modifiers(parser, word, of_group);

	if (err)
		return err;
	pmuctl_word_copy(letters, parser->text, word);
	/* An event's name can be typed again, where W could not. */
	for (const char *letter = letters; *letter; letter++) {
		if (!strchr("wW", *letter))
			*end++ = *letter;
	}
	if (strpbrk(letters, "dD"))
		list->specs[first].event.flags |= PMUCTL_EVENT_PINNED;
	if (strpbrk(letters, "eE"))
		list->specs[first].event.flags |= PMUCTL_EVENT_EXCLUSIVE;
	for (size_t i = first; !err && i < list->nr; i++) {
		struct pmuctl_spec *spec = &list->specs[i];

		pmuctl_spec_ask(spec, asked_by(letters));
		spec->is_weak = strpbrk(letters, "wW");
		if (*shown && !spec->has_own_name)
			err = pmuctl_spec_show(spec, shown);
	}
	return err;
}

static int take_modifiers(struct parser *parser, size_t first, bool of_group)
{
	const char *next = parser->text + parser->at;
	bool follow_slash = next[-1] == '/' && is_letter(*next);

	if (!follow_slash && !take(parser, ':'))
		return 0;
	return apply_modifiers(parser, first, take_word(parser), of_group);
}

/* libpfm4 has events such as ITLB:FLUSH, and perf has the cache event iTLB. */
static bool is_generic(const char *word, size_t length)
{
	char name[PMUCTL_WORD_SIZE];
	struct pmuctl_event event;

	pmuctl_word_copy(name, word, (struct pmuctl_word){ 0, length });
	if (!pmuctl_generic_find(name, &event))
		return false;
	return event.type != PMUCTL_TYPE_CACHE || strchr(name, '-') ||
	       !word[length + strspn(word + length, ALL_MODIFIERS ":")];
}

/* Returns the length of the name in a word such as cycles:u, a.b:u or A:B:c=1:u. */
static size_t without_modifiers(char *word)
{
	size_t first = strcspn(word, ":");
	bool is_dotted = memchr(word, '.', first);
	char *colon;

	if (is_generic(word, first))
		return first;
	while ((colon = strrchr(word, ':'))) {
		const char *part = colon + 1;

		if (part[strspn(part, is_dotted ? ALL_MODIFIERS : SURE_MODIFIERS)])
			break;
		/* Among libpfm4's attributes, this one is the edge. */
		if (pmuctl_same_name(part, "e") && colon > word + first &&
		    (!is_dotted || strchr(word, '=')))
			break;
		*colon = '\0';
	}
	return strlen(word);
}

static int set_period(struct parser *parser, struct pmuctl_event *event,
		      const struct pmuctl_term *term)
{
	uint64_t period;

	if (event->period)
		return MISTAKE(parser, term->whole, "two periods; give only one of period and freq");
	if (!term->has_value || pmuctl_term_number(parser->text, term, &period) || !period)
		return MISTAKE(parser, term->whole, "bad value for %s; give a whole number above 0",
			       term->key);
	event->period = period;
	if (pmuctl_same_name(term->key, "freq"))
		event->flags |= PMUCTL_EVENT_FREQUENCY;
	return 0;
}

static int set_name(struct parser *parser, struct pmuctl_spec *spec,
		    const struct pmuctl_term *term)
{
	if (!term->value.length || spec->has_own_name)
		return MISTAKE(parser, term->whole, "bad term name; give one name");
	spec->name = strndup(parser->text + term->value.start, term->value.length);
	spec->has_own_name = true;
	return spec->name ? 0 : pmuctl_fail_for_memory();
}

/* Returns how many of them only the machine can tell the meaning of. */
static int parse_terms(struct parser *parser, struct pmuctl_spec *spec)
{
	int nr_left = 0, err = 0;

	spec->has_slashes = true;
	if (take(parser, '/'))
		return 0;
	spec->terms.start = parser->at;
	do {
		struct pmuctl_term term;

		pmuctl_term_read(parser->text, &parser->at, &term);
		if (!*term.key)
			err = MISTAKE(parser, term.whole,
				      "a term is missing; write PMU/EVENT/ or EVENT/TERMS/");
		else if (!pmuctl_term_is_common(&term))
			nr_left++;
		else if (pmuctl_same_name(term.key, "name"))
			err = set_name(parser, spec, &term);
		else
			err = set_period(parser, &spec->event, &term);
	} while (!err && take(parser, ','));

	spec->terms.length = parser->at - spec->terms.start;
	if (!err && !take(parser, '/'))
		return MISTAKE(parser, intruder(parser),
			       "the terms are not closed; put commas between them, and end them with '/'");
	return err ? err : nr_left;
}

static int check_head(struct parser *parser, struct pmuctl_word head)
{
	const char *name = parser->text + head.start;

	if (!head.length)
		return MISTAKE(parser, head, "an event's name is missing; see 'pmuctl list'");
	if (head.length >= PMUCTL_WORD_SIZE)
		return MISTAKE(parser, head, "an event's name is too long; keep it below %d bytes",
			       PMUCTL_WORD_SIZE);
	for (size_t i = 0; i < head.length; i++) {
		if (!is_letter(name[i]) && !strchr("0123456789" NAME_SIGNS, name[i]))
			return pmuctl_fail_at(ENOENT, parser->text, head,
					      "unknown event '%.*s'; see 'pmuctl list'",
					      (int)head.length, name);
	}
	return 0;
}

static char *without_blanks(const char *from, size_t length)
{
	char *text = calloc(length + 1, 1), *end = text;

	for (size_t i = 0; text && i < length; i++) {
		if (!strchr(PMUCTL_BLANKS, from[i]))
			*end++ = from[i];
	}
	return text;
}

/* The word has been taken. Modifiers in it are split off, unless slashes follow. */
static int parse_body(struct parser *parser, struct pmuctl_spec *spec, struct pmuctl_word word)
{
	char name[PMUCTL_WORD_SIZE];
	int nr_left = 0;

	pmuctl_word_copy(name, parser->text, word);
	spec->head = word;
	if (take(parser, '/')) {
		nr_left = parse_terms(parser, spec);
		if (nr_left < 0)
			return nr_left;
	} else {
		spec->head.length = without_modifiers(name);
		name[spec->head.length] = '\0';
		parser->at = word.start + spec->head.length;
		if (spec->head.length < word.length)
			spec->modifiers = (struct pmuctl_word){
				parser->at + 1, word.length - spec->head.length - 1
			};
	}

	spec->needs_colon = !spec->has_slashes || spec->has_own_name;
	if (!spec->has_own_name)
		spec->name = without_blanks(parser->text + word.start, parser->at - word.start);
	if (!spec->name)
		return pmuctl_fail_for_memory();
	if (!pmuctl_generic_find(name, &spec->event) || nr_left)
		spec->text = pmuctl_text_get(parser->text);
	return 0;
}

static int parse_event(struct parser *parser, uint32_t flags)
{
	struct pmuctl_specs *list = parser->list;
	struct pmuctl_word word = take_word(parser);
	struct pmuctl_spec *specs;
	int err = check_head(parser, word);

	if (err)
		return err;
	specs = pmuctl_grow(list->specs, list->nr, sizeof(*specs));
	if (!specs)
		return pmuctl_fail_for_memory();
	list->specs = specs;
	specs[list->nr] = (struct pmuctl_spec){ .event.flags = flags };
	err = parse_body(parser, &specs[list->nr++], word);
	return err ?: check_head(parser, specs[list->nr - 1].head) ?:
	       take_modifiers(parser, list->nr - 1, false);
}

static int parse_group(struct parser *parser)
{
	struct pmuctl_specs *list = parser->list;
	struct pmuctl_word brace = { parser->at - 1, 1 };
	size_t first = list->nr;

	do {
		int err = parse_event(parser, list->nr > first ? PMUCTL_EVENT_GROUPED : 0);

		if (err)
			return err;
	} while (take(parser, ','));

	if (!take(parser, '}'))
		return MISTAKE(parser, peek(parser) ? intruder(parser) : brace,
			       "the group is not closed; put commas between its events, and end it with '}'");
	for (size_t i = first; list->nr > first + 1 && i < list->nr; i++) {
		if (list->specs[i].event.flags & PMUCTL_GROUP_FLAGS)
			return MISTAKE(parser, list->specs[i].head,
				       "%.256s: only a whole group can be pinned or exclusive; put D or e after it, as in {a,b}:D",
				       list->specs[i].name);
	}
	return take_modifiers(parser, first, true);
}

int pmuctl_parse(struct pmuctl_specs *list, const char *text)
{
	struct parser parser = { list, pmuctl_text_new(text) };
	size_t first = list->nr;
	int err;

	if (!parser.text)
		return pmuctl_fail_for_memory();
	do {
		err = take(&parser, '{') ? parse_group(&parser) : parse_event(&parser, 0);
	} while (!err && take(&parser, ','));

	if (!err && peek(&parser)) {
		struct pmuctl_word word = intruder(&parser);
		char typed[PMUCTL_WORD_SIZE];

		err = MISTAKE(&parser, word, "unexpected '%s'; put commas between events",
			      pmuctl_word_copy(typed, text, word));
	}
	if (err)
		pmuctl_specs_truncate(list, first);
	pmuctl_text_put(parser.text);
	return err;
}
