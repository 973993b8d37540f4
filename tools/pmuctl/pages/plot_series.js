// SPDX-License-Identifier: GPL-2.0-only
// One line's values. A span is an interval, or several that pmuctl has joined.
/* exported State, Series, describeStates */
'use strict';

// The bits of a cell's states, in output/plot_store.h.
const State = {
	EXACT: 1 << 1, SCALED: 1 << 2, INCOMPLETE: 1 << 3, NOT_COUNTED: 1 << 4, SPOILED: 1 << 5,
	UNSUPPORTED: 1 << 6, EVICTED: 1 << 7, UNDEFINED: 1,
};
const STATE_WORDS = [
	[State.SPOILED, 'spoiled'], [State.UNSUPPORTED, 'not supported'], [State.EVICTED, 'evicted'],
	[State.NOT_COUNTED, 'not counted'], [State.UNDEFINED, 'undefined'],
	[State.INCOMPLETE, 'incomplete'], [State.SCALED, 'scaled'],
];

function describeStates(states) {
	return STATE_WORDS.filter(([state]) => states & state).map(([, word]) => word).join(', ');
}

class Series {
	constructor({ part, isAmount, values, states }, timeline) {
		const size = states.length, width = timeline.stride > 1 ? 3 : 1;
		const column = first => {
			const numbers = new Float64Array(size);

			for (let span = 0; span < size; span++) {
				const value = values[width * span + first];

				numbers[span] = value === null ? NaN : value;
			}
			return numbers;
		};

		this.part = part;
		this.timeline = timeline;
		this.states = new Uint16Array(states);
		this.mean = column(0);
		if (width === 1 && isAmount) {
			this.amounts = this.mean;
			this.mean = this.amounts.map((amount, span) => amount * 1e9 / timeline.length(span));
		}
		this.low = width > 1 ? column(1) : this.mean;
		this.high = width > 1 ? column(2) : this.mean;
	}

	// The mean is NaN if none of the bin's spans has a value.
	summarize({ first, end }) {
		const { begins, ends } = this.timeline, stop = Math.min(end, this.states.length);
		let low = Infinity, high = -Infinity, sum = 0, time = 0, states = 0, peak = first;

		for (let span = first; span < stop; span++) {
			const mean = this.mean[span], length = ends[span] - begins[span];

			states |= this.states[span];
			if (Number.isNaN(mean))
				continue;
			if (this.low[span] < low)
				low = this.low[span];
			if (this.high[span] > high) {
				high = this.high[span];
				peak = span;
			}
			sum += mean * length;
			time += length;
		}
		return { low, high, mean: low === high ? low : sum / time, states, peak };
	}
}
