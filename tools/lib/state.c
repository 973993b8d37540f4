// SPDX-License-Identifier: MIT
#include <libpmuctl/meter.h>

const char *pmuctl_state_text(uint32_t state)
{
	static const char *const texts[] = {
		[PMUCTL_STATE_EXACT]		= "exact",
		[PMUCTL_STATE_SCALED]		= "scaled",
		[PMUCTL_STATE_INCOMPLETE]	= "incomplete",
		[PMUCTL_STATE_NEVER_SCHEDULED]	= "never scheduled",
		[PMUCTL_STATE_SPOILED]		= "spoiled",
		[PMUCTL_STATE_UNSUPPORTED]	= "unsupported",
		[PMUCTL_STATE_EVICTED]		= "evicted",
	};

	return state && state < sizeof(texts) / sizeof(texts[0]) ? texts[state] : "unknown";
}
