// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <libpmuctl.h>

#include "opening.h"

static void say(char *text, size_t size, const char *cause, const char *next_step)
{
	snprintf(text, size, "%s; %s", cause, next_step);
}

void pmuctl_explain_opening(int err, char *text, size_t size)
{
	switch (-err) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		if (access("/sys/module/pmuctl", F_OK))
			say(text, size, "the module is not loaded", "as root, run: pmuctl-load");
		else
			say(text, size, "the module is loaded, but " PMUCTL_DEVICE " is missing",
			    "mount devtmpfs, or pass the device into this container");
		break;
	case EACCES:
	case EPERM:
		say(text, size, "no permission to open " PMUCTL_DEVICE,
		    "run as root, or join the group that owns it");
		break;
	case ENOTTY:
		say(text, size, PMUCTL_DEVICE " belongs to another driver",
		    "unload that, and load pmuctl's module");
		break;
	case EPROTO:
		say(text, size, "the loaded module has another ABI than pmuctl " PMUCTL_VERSION,
		    "install both from one release, and as root run: pmuctl-load");
		break;
	case EMFILE:
		say(text, size, "too many files are open, and each thread that counts needs one",
		    "raise 'ulimit -n'");
		break;
	case ENOMEM:
		say(text, size, "out of memory", "free some");
		break;
	default:
		snprintf(text, size, "cannot open %s: %s; see dmesg", PMUCTL_DEVICE,
			 strerror(-err));
	}
}
