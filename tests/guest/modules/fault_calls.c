// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's functions that can fail for pmuctl, and those that undo them. */
#include "fault.h"

TAKES(HEAP, __kmalloc_noprof, BY_NULL);
TAKES(HEAP, __kmalloc_node_noprof, BY_NULL);
TAKES(HEAP, __kmalloc_cache_noprof, BY_NULL);
TAKES(HEAP, __kmalloc_cache_node_noprof, BY_NULL);
TAKES(HEAP, __kmalloc_large_noprof, BY_NULL);
TAKES(HEAP, __kmalloc_large_node_noprof, BY_NULL);
TAKES(HEAP, __kvmalloc_node_noprof, BY_NULL);
TAKES(HEAP, __vmalloc_noprof, BY_NULL);
FREES(HEAP, kfree);
FREES(HEAP, kvfree);
FREES(HEAP, vfree);
RELEASES(HEAP, kvfree_call_rcu);

TAKES(PERCPU, pcpu_alloc_noprof, BY_NULL);
FREES(PERCPU, free_percpu);

TAKES(CPUMASKS, alloc_cpumask_var_node, BY_FALSE);
FREES(CPUMASKS, free_cpumask_var);

TAKES(PAGES, __alloc_pages_noprof, BY_NULL);
RELEASES(PAGES, __free_pages);

TAKES(MAPPINGS, vmap, BY_NULL);
FREES(MAPPINGS, vunmap);

TAKES(WORKQUEUES, alloc_workqueue, BY_NULL);
RELEASES(WORKQUEUES, destroy_workqueue);

TAKES(FILES, filp_open, BY_ERR_PTR);
RELEASES(FILES, fput);
TAKES(FILES, debugfs_create_dir, BY_ERR_PTR);
FREES(FILES, debugfs_remove);

TAKES(MODULES, try_module_get, BY_FALSE);
RELEASES(MODULES, module_put);

TAKES(REGISTRATIONS, misc_register, BY_ERRNO);
RELEASES(REGISTRATIONS, misc_deregister);
TAKES(REGISTRATIONS, __cpuhp_setup_state, BY_ERRNO);
RELEASES(REGISTRATIONS, __cpuhp_remove_state);
TAKES(REGISTRATIONS, register_module_notifier, BY_ERRNO);
RELEASES(REGISTRATIONS, unregister_module_notifier);
TAKES(REGISTRATIONS, cpu_pm_register_notifier, BY_ERRNO);
RELEASES(REGISTRATIONS, cpu_pm_unregister_notifier);
TAKES(REGISTRATIONS, __platform_driver_probe, BY_ERRNO);
RELEASES(REGISTRATIONS, platform_driver_unregister);

TAKES(HOOKS, tracepoint_probe_register, BY_ERRNO);
RELEASES(HOOKS, tracepoint_probe_unregister);
TAKES(HOOKS, register_kprobe, BY_ERRNO);
RELEASES(HOOKS, unregister_kprobe);

TAKES(PERF_EVENTS, perf_event_create_kernel_counter, BY_ERR_PTR);
RELEASES(PERF_EVENTS, perf_event_release_kernel);

TAKES(RESERVATIONS, reserve_perfctr_nmi, BY_FALSE);
RELEASES(RESERVATIONS, release_perfctr_nmi);
TAKES(RESERVATIONS, reserve_evntsel_nmi, BY_FALSE);
RELEASES(RESERVATIONS, release_evntsel_nmi);

TAKES(INTERRUPTS, __register_nmi_handler, BY_ERRNO);
RELEASES(INTERRUPTS, unregister_nmi_handler);
TAKES(INTERRUPTS, request_threaded_irq, BY_ERRNO);
RELEASES(INTERRUPTS, free_irq);
TAKES(INTERRUPTS, __request_percpu_irq, BY_ERRNO);
RELEASES(INTERRUPTS, free_percpu_irq);

TAKES(UNCOUNTED, debugfs_create_file, BY_ERR_PTR);
TAKES(UNCOUNTED, irq_set_affinity, BY_ERRNO);
TAKES(UNCOUNTED, kernel_write, BY_ERRNO);
TAKES(UNCOUNTED, prepare_kernel_cred, BY_NULL);
TAKES(UNCOUNTED, single_open, BY_ERRNO);
TAKES(UNCOUNTED, vm_insert_page, BY_ERRNO);
TAKES(UNCOUNTED, vm_insert_pages, BY_ERRNO);

/* Their names in older kernels, */
TAKES(HEAP, __kmalloc, BY_NULL);
TAKES(HEAP, __kmalloc_node, BY_NULL);
TAKES(HEAP, kmalloc_trace, BY_NULL);
TAKES(HEAP, kmalloc_node_trace, BY_NULL);
TAKES(HEAP, kmalloc_large, BY_NULL);
TAKES(HEAP, kvmalloc_node, BY_NULL);
TAKES(HEAP, __vmalloc, BY_NULL);
TAKES(PERCPU, __alloc_percpu, BY_NULL);
TAKES(PAGES, __alloc_pages, BY_NULL);

/* and in newer ones. */
TAKES(PAGES, alloc_pages_node_noprof, BY_NULL);
TAKES(WORKQUEUES, alloc_workqueue_noprof, BY_NULL);
TAKES(INTERRUPTS, request_percpu_irq_affinity, BY_ERRNO);
TAKES(UNCOUNTED, debugfs_create_file_full, BY_ERR_PTR);
