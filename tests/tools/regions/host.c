// SPDX-License-Identifier: GPL-2.0-only
/* usage: host PLUGIN. A thread has a region of the plug-in, and outlives that. */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>

static void *use_plugin(void *path)
{
	void *plugin = dlopen(path, RTLD_NOW);

	if (!plugin)
		errx(2, "%s", dlerror());
	((void (*)(void))dlsym(plugin, "plugin_work"))();
	dlclose(plugin);
	fputs(dlopen(path, RTLD_NOW | RTLD_NOLOAD) ? "still loaded\n" : "unloaded\n", stderr);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, use_plugin, argv[1]) || pthread_join(thread, NULL);
}
