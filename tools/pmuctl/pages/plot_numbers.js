// SPDX-License-Identifier: GPL-2.0-only
// Numbers and times as people read them.
/* exported roundStep, multiples, spellNumber, spellShort, spellDuration, spellTime */
'use strict';

const PREFIXES = [[1e15, 'P'], [1e12, 'T'], [1e9, 'G'], [1e6, 'M'], [1e3, 'k'], [1, '']];
const TIME_UNITS = [[1e9, 's'], [1e6, 'ms'], [1e3, '\u00b5s'], [1, 'ns']];

// The least of 1, 2, 5, 10 and so on that is not below it.
function roundStep(least) {
	const power = 10 ** Math.floor(Math.log10(least));

	return power * [1, 2, 5, 10, 20].find(factor => power * factor >= least);
}

function multiples(step, low, high) {
	const first = Math.ceil(low / step - 1e-9), last = Math.floor(high / step + 1e-9);

	return Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step);
}

const unitFor = (units, number) =>
	units.find(([size]) => Math.abs(number) >= size) || units[units.length - 1];

// Whole numbers keep all their digits.
function spellNumber(number) {
	return number.toLocaleString('en-US', Math.abs(number) >= 1e5 ?
		{ maximumFractionDigits: 0 } : { maximumSignificantDigits: 6 });
}

function spellShort(number) {
	const rounded = Number(number.toPrecision(3)), [size, prefix] = unitFor(PREFIXES, rounded);

	if (rounded && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e18))
		return rounded.toExponential();
	return `${Number((rounded / size).toPrecision(3))}${prefix}`;
}

function spellDuration(ns) {
	const [size, unit] = unitFor(TIME_UNITS, Number(ns.toPrecision(4)));

	return `${spellNumber(Number((ns / size).toPrecision(4)))} ${unit}`;
}

// In the unit that suits the latest time, and with the digits that tell apart times a step away.
function spellTime(ns, step, latest) {
	const [size, unit] = unitFor(TIME_UNITS, latest);
	const digits = Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9));

	return `${(ns / size).toLocaleString('en-US',
		{ minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`;
}
