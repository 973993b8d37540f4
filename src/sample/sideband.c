// SPDX-License-Identifier: GPL-2.0-only
#include <linux/dcache.h>
#include <linux/fs.h>
#include <linux/ktime.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/module.h>

#include "compat/mm.h"
#include "compat/path.h"
#include "count/site.h"
#include "sample/emit.h"
#include "sample/sideband.h"
#include "schedule/section.h"
#include "task/recheck.h"

struct task_body {
	u32 pid, ppid;
	u32 tid, ptid;
	u64 time;
};

struct map_body {
	struct pmuctl_ids ids;
	u64 start, length, offset;
	u32 major, minor;
	u64 inode, generation;
	u32 protection, flags;
};

/* A note whose ids are still to be given in each monitor's namespace. */
struct news {
	struct pmuctl_note note;
	struct task_struct *parent;	/* for a task_body */
	union {
		struct pmuctl_ids ids;
		struct task_body task;
		struct map_body map;
	} body;
};

struct path_buffer {
	char bytes[PATH_MAX];
};

static LIST_HEAD(cpu_monitors);
static LIST_HEAD(kernel_monitors);
static DEFINE_MUTEX(monitors_lock);
static struct path_buffer __percpu *path_buffers;

/* It has then passed the checks of its rights, and of lockdown. */
static bool samples_kernel(const struct pmuctl_request *request)
{
	for (u32 i = 0; i < request->nr_events; i++) {
		const struct pmuctl_event *event = &request->events[i].request;

		if (request->events[i].cpus && event->period &&
		    !(event->flags & PMUCTL_EVENT_NO_KERNEL))
			return true;
	}
	return false;
}

void pmuctl_sideband_add(struct pmuctl_monitor *monitor)
{
	if (!monitor->sideband)
		return;

	guard(mutex)(&monitors_lock);
	if (monitor->request.target == PMUCTL_TARGET_CPUS)
		list_add_tail_rcu(&monitor->sideband_node, &cpu_monitors);
	if (samples_kernel(&monitor->request))
		list_add_tail(&monitor->modules_node, &kernel_monitors);
}

void pmuctl_sideband_remove(struct pmuctl_monitor *monitor)
{
	if (!monitor->sideband)
		return;

	guard(mutex)(&monitors_lock);
	if (monitor->request.target == PMUCTL_TARGET_CPUS)
		list_del_rcu(&monitor->sideband_node);
	if (samples_kernel(&monitor->request))
		list_del(&monitor->modules_node);
}

static bool wants(const struct pmuctl_monitor *monitor, const struct pmuctl_note *note)
{
	if (note->type != PERF_RECORD_MMAP2 || note->misc == PERF_RECORD_MISC_KERNEL)
		return true;
	return monitor->wants_maps &&
	       (!(note->misc & PERF_RECORD_MISC_MMAP_DATA) || monitor->wants_read_only_maps);
}

static void tell(struct pmuctl_monitor *monitor, struct news *news)
{
	struct pmuctl_site *site;

	if (!wants(monitor, &news->note))
		return;

	guard(pmuctl_section)();
	site = monitor->sites[smp_processor_id()];
	if (!site) {
		pmuctl_monitor_mark_incomplete(monitor);
		return;
	}

	if (news->note.misc != PERF_RECORD_MISC_KERNEL)
		news->body.ids = pmuctl_record_ids(site, news->note.task);
	if (news->parent) {
		struct pmuctl_ids own = news->body.ids;
		struct pmuctl_ids parent = pmuctl_record_ids(site, news->parent);

		news->body.task = (struct task_body){
			own.pid, parent.pid, own.tid, parent.tid, ktime_get_mono_fast_ns()
		};
	}
	news->note.body = &news->body;
	pmuctl_record_sideband(site, &news->note);
}

static bool is_listening(struct pmuctl_member *member)
{
	return member->monitor->sideband && !pmuctl_member_awaits_exec(member) &&
	       pmuctl_recheck_member(member);
}

static bool has_listeners(const struct pmuctl_note *note)
{
	struct pmuctl_monitor *monitor;
	struct pmuctl_member *member;

	pmuctl_for_each_member(member, note->task) {
		if (is_listening(member) && wants(member->monitor, note))
			return true;
	}
	list_for_each_entry_rcu(monitor, &cpu_monitors, sideband_node) {
		if (wants(monitor, note))
			return true;
	}
	return false;
}

static void broadcast(struct news *news)
{
	struct pmuctl_monitor *monitor;
	struct pmuctl_member *member;

	guard(rcu)();
	pmuctl_for_each_member(member, news->note.task) {
		if (is_listening(member))
			tell(member->monitor, news);
	}
	list_for_each_entry_rcu(monitor, &cpu_monitors, sideband_node)
		tell(monitor, news);
}

static void broadcast_task(u32 type, struct task_struct *task, struct task_struct *parent)
{
	struct news news = {
		.note = { .type = type, .task = task, .body_size = sizeof(struct task_body) },
		.parent = parent,
	};

	broadcast(&news);
}

void pmuctl_sideband_fork(struct task_struct *child)
{
	broadcast_task(PERF_RECORD_FORK, child, current);
}

void pmuctl_sideband_exit_task(struct task_struct *task)
{
	guard(rcu)();
	broadcast_task(PERF_RECORD_EXIT, task, rcu_dereference(task->real_parent));
}

void pmuctl_sideband_rename(struct task_struct *task, const char *name, bool exec)
{
	char comm[TASK_COMM_LEN];
	struct news news = {
		.note = {
			.type = PERF_RECORD_COMM,
			.misc = exec ? PERF_RECORD_MISC_COMM_EXEC : 0,
			.task = task,
			.body_size = sizeof(struct pmuctl_ids),
			.name = comm,
		},
	};

	strscpy(comm, name, sizeof(comm));
	broadcast(&news);
}

/* Names that start with two slashes are perf's, for what has no path. */
static const char *describe_file(struct file *file, struct map_body *body, char *buffer)
{
	const struct inode *inode = file_user_inode(file);
	const char *path = pmuctl_path_in_probe(file_user_path(file), buffer, PATH_MAX);

	body->major = MAJOR(inode->i_sb->s_dev);
	body->minor = MINOR(inode->i_sb->s_dev);
	body->inode = inode->i_ino;
	body->generation = inode->i_generation;
	return IS_ERR(path) ? "//toolong" : path;
}

static const char *describe_memory(struct vm_area_struct *vma)
{
	const char *name = vma->vm_ops && vma->vm_ops->name ? vma->vm_ops->name(vma) : NULL;

	if (name)
		return name;
	if (vma_is_initial_heap(vma))
		return "[heap]";
	return vma_is_initial_stack(vma) ? "[stack]" : "//anon";
}

static bool is_read_only_file(const struct vm_area_struct *vma)
{
	return vma->vm_file && (vma->vm_flags & (VM_ACCESS_FLAGS | VM_MAYSHARE)) == VM_READ;
}

void pmuctl_sideband_map(struct vm_area_struct *vma)
{
	bool is_code = vma->vm_flags & VM_EXEC;
	struct news news = {
		.note = {
			.type = PERF_RECORD_MMAP2,
			.misc = PERF_RECORD_MISC_USER | (is_code ? 0 : PERF_RECORD_MISC_MMAP_DATA),
			.task = current,
			.body_size = sizeof(struct map_body),
		},
	};

	guard(rcu)();
	if (!(is_code || is_read_only_file(vma)) || !has_listeners(&news.note))
		return;

	news.body.map = (struct map_body){
		.start = vma->vm_start,
		.length = vma->vm_end - vma->vm_start,
		.offset = (u64)vma->vm_pgoff << PAGE_SHIFT,
		.protection = (is_code ? PROT_EXEC : 0) |
			      (vma->vm_flags & VM_READ ? PROT_READ : 0) |
			      (vma->vm_flags & VM_WRITE ? PROT_WRITE : 0),
		.flags = vma->vm_flags & VM_MAYSHARE ? MAP_SHARED : MAP_PRIVATE,
	};
	/* A kprobe's handler is not preempted, so the buffer stays ours. */
	news.note.name = vma->vm_file ?
		describe_file(vma->vm_file, &news.body.map, this_cpu_ptr(path_buffers)->bytes) :
		describe_memory(vma);
	broadcast(&news);
}

/* It is in its place by now, and has not run yet. */
static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;
	char name[sizeof(module->name) + 2];
	struct news news = {
		.note = {
			.type = PERF_RECORD_MMAP2,
			.misc = PERF_RECORD_MISC_KERNEL,
			.task = current,
			.body_size = sizeof(struct map_body),
			.name = name,
		},
		.body.map = {
			.ids.pid = -1,
			.start = (unsigned long)pmuctl_module_text(module),
			.length = pmuctl_module_text_size(module),
			.protection = PROT_READ | PROT_EXEC,
			.flags = MAP_PRIVATE,
		},
	};
	struct pmuctl_monitor *monitor;

	if (state != MODULE_STATE_COMING || !news.body.map.length)
		return NOTIFY_DONE;

	snprintf(name, sizeof(name), "[%s]", module->name);
	guard(mutex)(&monitors_lock);
	list_for_each_entry(monitor, &kernel_monitors, modules_node)
		tell(monitor, &news);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = on_module };

int pmuctl_sideband_init(void)
{
	int err;

	path_buffers = alloc_percpu(struct path_buffer);
	if (!path_buffers)
		return -ENOMEM;
	err = register_module_notifier(&module_notifier);
	if (err)
		free_percpu(path_buffers);
	return err;
}

void pmuctl_sideband_exit(void)
{
	unregister_module_notifier(&module_notifier);
	free_percpu(path_buffers);
}
