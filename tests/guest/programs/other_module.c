// SPDX-License-Identifier: GPL-2.0-only
/* Preloaded, it makes the module seem that of another release; OTHER_MODULE says in what. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <pmuctl.h>

#define UNKNOWN_FLAG (1U << 31)

static bool differs_in(const char *what)
{
	const char *differences = getenv("OTHER_MODULE");

	return differences && strstr(differences, what);
}

static void disguise(struct pmuctl_info *info)
{
	static const char version[] = "0.0.1-other";

	memcpy(info->version, version, sizeof(version));
	info->abi_version += differs_in("abi");
	if (differs_in("maps"))
		info->features &= ~PMUCTL_FEATURE_MAPS;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int ioctl(int fd, unsigned long command, ...)
{
	va_list arguments;
	void *argument;
	int result;

	va_start(arguments, command);
	argument = va_arg(arguments, void *);
	va_end(arguments);

	/* The real module then refuses it, as an older one would a newer flag. */
	if (command == PMUCTL_IOC_CONFIGURE && differs_in("flags"))
		((struct pmuctl_config *)argument)->flags |= UNKNOWN_FLAG;
	result = (int)syscall(SYS_ioctl, fd, command, argument);
	if (!result && command == PMUCTL_IOC_INFO)
		disguise(argument);
	return result;
}
