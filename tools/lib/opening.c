// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <libpmuctl.h>

#include "opening.h"

static const char *known_cause(int err)
{
	switch (-err) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		if (access("/sys/module/pmuctl", F_OK))
			return "the module is not loaded; as root, run: pmuctl-load";
		return "the module is loaded, but " PMUCTL_DEVICE " is missing; mount devtmpfs, or pass the device into this container";
	case EACCES:
	case EPERM:
		return "no permission to open " PMUCTL_DEVICE "; run as root, or join the group that owns it";
	case ENOTTY:
		return PMUCTL_DEVICE " belongs to another driver; unload that, and load pmuctl's module";
	case EPROTO:
		return "the loaded module has another ABI than pmuctl " PMUCTL_VERSION "; install both from one release, and as root run: pmuctl-load";
	case EMFILE:
		return "too many files are open, and each thread that counts needs one; raise 'ulimit -n'";
	case ENOMEM:
		return "out of memory; free some";
	default:
		return NULL;
	}
}

void pmuctl_explain_opening(int err, char *text, size_t size)
{
	const char *cause = known_cause(err);

	if (cause)
		snprintf(text, size, "%s", cause);
	else
		snprintf(text, size, "cannot open %s: %s; see dmesg", PMUCTL_DEVICE, strerror(-err));
}
