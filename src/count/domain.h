/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_DOMAIN_H
#define PMUCTL_DOMAIN_H

#include <pmuctl/driver.h>

struct pmuctl_domains;
struct pmuctl_monitor;

/* Sets monitor->domains if a plan needs them. After a failure they are still to destroy. */
int pmuctl_domains_create(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal);
/* Before the PMUs are released. */
void pmuctl_domains_destroy(struct pmuctl_monitor *monitor);

/* These four may sleep, and take NULL. */
void pmuctl_domains_start(struct pmuctl_domains *domains);
void pmuctl_domains_stop(struct pmuctl_domains *domains);
void pmuctl_domains_update(struct pmuctl_domains *domains);
void pmuctl_domains_reset(struct pmuctl_domains *domains);
/* Fills in a value of the event with that index, for the row that it names. */
void pmuctl_domains_sum(struct pmuctl_domains *domains, u32 index, struct pmuctl_value *value);

/* For hotplug callbacks. */
void pmuctl_domains_add_cpu(unsigned int cpu);
void pmuctl_domains_remove_cpu(unsigned int cpu);

#endif
