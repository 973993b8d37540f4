// SPDX-License-Identifier: GPL-2.0-only
#include "output/csv.h"
#include "output/tabulation.h"
#include "util/message.h"

static bool parse_percentage(const char *text)
{
	if (strcasecmp(text, "relative") != 0 && strcasecmp(text, "absolute") != 0)
		fail("bad value '%s' for --percentage; give absolute or relative", text);
	return !strcasecmp(text, "relative");
}

void tabulation_add_option(struct tabulation *tabulation, int letter, const char *value)
{
	switch (letter) {
	case 's':
		keys_parse_option(&tabulation->profile.keys, value, tabulation->default_keys);
		break;
	case OPTION_CHILDREN:
	case OPTION_NO_CHILDREN:
		tabulation->children = letter == OPTION_CHILDREN;
		break;
	case OPTION_PERCENT_LIMIT:
		tabulation->layout.row_limit = layout_parse_percent("--percent-limit", value);
		tabulation->layout.branch_limit = tabulation->layout.row_limit;
		break;
	case OPTION_PERCENTAGE:
		tabulation->layout.is_relative = parse_percentage(value);
		break;
	case 't':
		tabulation->layout.separator = csv_parse_separator(value);
		break;
	case 'q':
		tabulation->layout.is_quiet = true;
		break;
	case OPTION_JSON:
		tabulation->json = true;
		break;
	default:
		reading_add_option(&tabulation->profile, letter, value);
	}
}

void tabulation_finish_options(struct tabulation *tabulation)
{
	if (tabulation->json && tabulation->layout.separator)
		fail("--json and -t both choose the format; give one of them");
	if (!tabulation->profile.keys.nr)
		keys_parse(&tabulation->profile.keys, tabulation->default_keys);
	/* Relative shares must add up to 100%, so only a sample's own code can let it pass. */
	tabulation->profile.filter_callers = tabulation->children &&
					     !tabulation->layout.is_relative;
}
