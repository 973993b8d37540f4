// SPDX-License-Identifier: GPL-2.0-only
// The axis of time that all charts share, in ns, and the part of it that is in view.
/* global roundStep, multiples, spellTime */
/* exported Timeline */
'use strict';

const TICK_PIXELS = 90, LEAST_SPANS = 2;

// The first index below size that passes a test which all later ones pass too; or size.
function firstWhere(size, passes) {
	let low = 0;

	for (let high = size; low < high;) {
		const middle = (low + high) >>> 1;

		if (passes(middle))
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

class Timeline {
	constructor({ times, stride, intervals }) {
		this.size = times.length / 2;
		this.stride = stride;
		this.intervals = intervals;
		this.begins = new Float64Array(this.size);
		this.ends = new Float64Array(this.size);
		this.end = 0;
		for (let span = 0; span < this.size; span++) {
			this.begins[span] = this.end + times[2 * span];
			this.end = this.ends[span] = this.begins[span] + times[2 * span + 1];
		}
		this.usual = this.ends.map((_, span) => this.length(span)).sort()[this.size >> 1] || 1;
		this.view(0, this.end);
	}

	length(span) {
		return this.ends[span] - this.begins[span];
	}

	get least() {
		return Math.min(LEAST_SPANS * this.usual, this.end);
	}

	// Keeps its middle if it must be wider, and its width if it must move.
	view(from, to) {
		this.shown = Math.min(Math.max(to - from, this.least), this.end) || 1;
		this.from = Math.max(0, Math.min((from + to - this.shown) / 2, this.end - this.shown));
		this.to = this.from + this.shown;
	}

	spanAt(time) {
		return Math.min(firstWhere(this.size, span => this.ends[span] > time), this.size - 1);
	}

	xOf(time) {
		return (time - this.from) / this.shown * this.width;
	}

	timeAt(x) {
		return this.from + x / this.width * this.shown;
	}

	// A bin is a span, or all those that begin in one column of pixels.
	layOut(width) {
		this.width = width;
		this.bins = [];
		for (let first = this.spanAt(this.from); this.begins[first] < this.to;) {
			const left = Math.max(0, this.xOf(this.begins[first]));
			const next = this.timeAt(Math.floor(left + 1e-6) + 1);
			const end = this.ends[first] >= next ? first + 1 :
				Math.max(first + 1, this.spanAt(next - 0.5) + (next >= this.end));
			const right = Math.min(width, this.xOf(this.ends[end - 1]));

			this.bins.push({ first, end, left, right });
			first = end;
		}

		const step = Math.max(1, roundStep(this.shown * TICK_PIXELS / width));

		this.ticks = multiples(step, this.from, this.to).map(time =>
			({ x: this.xOf(time), text: spellTime(time, step, this.to) }));
	}

	binOf(span) {
		return this.bins.find(bin => bin.first <= span && span < bin.end);
	}

	countIntervals({ first, end }) {
		return Math.min(end * this.stride, this.intervals) - first * this.stride;
	}

	describe({ first, end }) {
		const step = Math.min(this.usual, this.ends[end - 1] - this.begins[first]) / 10;

		return [this.begins[first], this.ends[end - 1]]
			.map(time => spellTime(time, Math.max(step, 1), this.to)).join(' to ');
	}
}
