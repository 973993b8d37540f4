// SPDX-License-Identifier: GPL-2.0-only
/* RAPL: each domain draws constant power, and its 32 bits move once a millisecond. */
#include "pmu.h"

#define AT_POWER_ON	0xf0000000

static bool is_intel_energy(uint32_t msr)
{
	return msr == 0x611 || msr == 0x619 || msr == 0x639 || msr == 0x641 || msr == 0x64d;
}

static uint32_t count_of(const struct pmu *pmu, const struct energy_domain *domain)
{
	uint64_t millijoules = pmu_clock() / 1000000 * domain->watts * (pmu->package + 1);
	unsigned int shift = domain->shift ? domain->shift : pmu->model->vendor->energy_shift;

	return AT_POWER_ON + (millijoules << shift) / 1000;
}

enum outcome pmu_access_energy(const struct pmu *pmu, uint32_t msr, uint64_t *value, bool write)
{
	const struct energy_domain *domain = pmu->model->energy;
	const struct vendor *vendor = pmu->model->vendor;

	/* The other fields are the units of power and of time. */
	if (msr == vendor->unit_msr)
		return domain ? pmu_read_only(0xa0003 | vendor->energy_shift << 8, value, write) :
				FAULT;
	for (; domain && domain->msr; domain++) {
		if (msr == domain->msr)
			return write ? FAULT : pmu_read_only(count_of(pmu, domain), value, false);
	}
	return is_intel_energy(msr) ? FAULT : NOT_OURS;
}
