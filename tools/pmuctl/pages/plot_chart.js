// SPDX-License-Identifier: GPL-2.0-only
// An event's or a metric's chart, with a line for each CPU, cgroup or the like.
/* global make, grouped, State, describeStates, roundStep, multiples, spellNumber, spellShort */
/* exported Chart */
'use strict';

const NR_COLOURS = 8, MAX_LISTED = 12, MARK_HEIGHT = 4, MARK_ROOM = 7, LABEL_PIXELS = 22;
// Under the lines. The worst is drawn last, and so is never hidden.
const MARKS = [
	['scaled', State.SCALED],
	['absent', State.NOT_COUNTED | State.UNSUPPORTED | State.UNDEFINED],
	['incomplete', State.INCOMPLETE],
	['spoiled', State.SPOILED | State.EVICTED],
];

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

function makeIn(parent, tag, className) {
	return parent.appendChild(Object.assign(make(tag, ''), { className }));
}

class Chart {
	constructor({ name, copy, unit, isAmount }, timeline) {
		this.name = copy ? `${name} (${copy + 1})` : name;
		this.amountUnit = unit;
		this.unit = isAmount ? `${unit} per second`.trim() : unit;
		this.timeline = timeline;
		this.series = [];
		this.element = make('section', '');

		const caption = makeIn(this.element, 'div', 'caption');

		caption.append(Object.assign(make('h2', this.name), { title: this.name }));
		makeIn(caption, 'span', 'unit').textContent = this.unit;
		this.key = makeIn(caption, 'span', 'key');
		this.extent = makeIn(caption, 'span', 'extent');
		this.area = makeIn(this.element, 'div', 'area');
		this.scale = makeIn(this.area, 'div', 'scale');
		this.canvas = makeIn(this.area, 'canvas', '');
		this.cursor = makeIn(this.area, 'div', 'cursor');
		this.forget();
	}

	add(series) {
		series.colour = `line${this.series.length % NR_COLOURS}`;
		this.series.push(series);
	}

	// Keeps the lines in whose name and part all the words are. A whole part counts first.
	filter(words, parts) {
		const has = (part, word) => parts.has(word) ? part === word :
			part.includes(word) || this.name.toLowerCase().includes(word);

		this.lines = this.series.filter(({ part }) =>
			words.every(word => has(part.toLowerCase(), word)));
		this.element.hidden = !this.lines.length;
		this.key.replaceChildren();
		if (this.lines.length > NR_COLOURS) {
			this.key.append(`${grouped(this.lines.length)} lines`);
			return;
		}
		for (const line of this.lines.filter(({ part }) => part)) {
			makeIn(this.key, 'i', '').style.background = `var(--${line.colour})`;
			this.key.append(line.part);
		}
	}

	// Out of sight, it needs no pixels.
	forget() {
		this.canvas.width = this.canvas.height = 0;
		this.drawn = null;
	}

	// From zero, so that heights can be compared, to a round number above all that is in view.
	fitScale(summaries, height) {
		let low = Infinity, high = -Infinity, states = 0;

		for (const summary of summaries.flat()) {
			low = Math.min(low, summary.low);
			high = Math.max(high, summary.high);
			states |= summary.states;
		}
		this.extent.textContent = low > high ? describeStates(states) || 'no value' :
			[...new Set([low, high].map(spellShort))].join(' to ');

		const least = Math.min(0, low), most = Math.max(0, high) || (least ? 0 : 1);
		const step = roundStep((most - least) / Math.min(5, Math.floor(height / LABEL_PIXELS)));
		const bottom = step * Math.floor(least / step), top = step * Math.ceil(most / step);

		this.yOf = value => 1 + (height - 1) * (top - value) / (top - bottom);
		this.levels = low > high ? [0] : multiples(step, bottom, top);
		this.scale.replaceChildren(...this.levels.map(level => {
			const label = make('span', spellShort(level));

			label.style.top = `${this.yOf(level)}px`;
			return label;
		}));
	}

	drawGrid(pen, height) {
		pen.fillStyle = colour('grid');
		for (const level of this.levels)
			pen.fillRect(0, Math.floor(this.yOf(level)), this.timeline.width, 1);
		for (const { x } of this.timeline.ticks)
			pen.fillRect(Math.floor(x), 0, 1, height);
	}

	drawLine(pen, line, summaries) {
		const exact = new Path2D(), estimated = new Path2D(), range = new Path2D();
		let lastPath, lastY, lastRight;

		this.timeline.bins.forEach(({ left, right }, index) => {
			const { low, high, mean, states } = summaries[index], y = this.yOf(mean);
			const path = states & (State.SCALED | State.INCOMPLETE) ? estimated : exact;

			if (Number.isNaN(mean)) {
				lastPath = null;
				return;
			}
			if (!lastPath || left - lastRight > 1)
				path.moveTo(left, y);
			else if (path !== lastPath)
				path.moveTo(left, lastY);
			path.lineTo(left, y);
			path.lineTo(Math.max(right, left + 1), y);
			if (low < high)
				range.rect(left - 0.5, this.yOf(high), Math.max(right - left, 1) + 1,
					this.yOf(low) - this.yOf(high));
			[lastPath, lastY, lastRight] = [path, y, right];
		});

		pen.fillStyle = pen.strokeStyle = colour(line.colour);
		pen.globalAlpha = 0.5;
		pen.fill(range);
		pen.globalAlpha = 1;
		pen.lineWidth = 1.5;
		pen.lineJoin = 'bevel';
		pen.setLineDash([]);
		pen.stroke(exact);
		pen.setLineDash([4, 2]);
		pen.stroke(estimated);
	}

	drawMarks(pen, summaries, y) {
		const { bins } = this.timeline;
		const states = bins.map((_, bin) =>
			summaries.reduce((all, line) => all | line[bin].states, 0));

		for (const [name, marked] of MARKS) {
			pen.fillStyle = colour(name);
			bins.forEach(({ left, right }, bin) => {
				if (states[bin] & marked)
					pen.fillRect(Math.floor(left), y, Math.ceil(right - left) + 1, MARK_HEIGHT);
			});
		}
	}

	draw() {
		const { bins, width } = this.timeline, height = this.area.clientHeight;

		if (this.drawn === bins)
			return;
		this.drawn = bins;

		const summaries = this.lines.map(line => bins.map(bin => line.summarize(bin)));
		const pen = this.canvas.getContext('2d');

		this.canvas.width = width * devicePixelRatio;
		this.canvas.height = height * devicePixelRatio;
		pen.scale(devicePixelRatio, devicePixelRatio);
		this.fitScale(summaries, height - MARK_ROOM);
		this.drawGrid(pen, height - MARK_ROOM);
		this.lines.forEach((line, index) => this.drawLine(pen, line, summaries[index]));
		this.drawMarks(pen, summaries, height - MARK_HEIGHT);
	}

	showCursor(range) {
		this.cursor.hidden = !range;
		if (range) {
			this.cursor.style.left = `${range.left}px`;
			this.cursor.style.width = `${Math.max(2, range.right - range.left)}px`;
		}
	}

	// The span with the highest value in view, or null.
	findPeak() {
		const { bins } = this.timeline;
		const all = { first: bins[0].first, end: bins[bins.length - 1].end };

		return this.lines.map(line => line.summarize(all))
			.reduce((best, next) => next.high > best.high ? next : best,
				{ high: -Infinity, peak: null }).peak;
	}

	spell(value, states, unit = this.unit) {
		const isEstimate = states & (State.SCALED | State.INCOMPLETE);

		return `${isEstimate ? '~' : ''}${spellNumber(value)} ${unit}`.trim();
	}

	describeOne(line, bin) {
		const { low, high, mean, states } = line.summarize(bin);
		const isSingle = this.timeline.countIntervals(bin) === 1;
		const state = ['State', describeStates(states) || (states ? 'exact' : 'no value')];

		if (Number.isNaN(mean))
			return [state];
		if (!isSingle)
			return [['Most', high], ['Mean', mean], ['Least', low]]
				.map(([term, value]) => [term, this.spell(value, states)]).concat([state]);
		return [
			['Value', this.spell(mean, states)],
			['Count', line.amounts && this.spell(line.amounts[bin.first], states, this.amountUnit)],
			state,
		];
	}

	// The highest first.
	describeSeveral(bin) {
		const found = this.lines.map(line => ({ part: line.part, ...line.summarize(bin) }))
			.sort((a, b) => (a.high < b.high) - (a.high > b.high));
		const facts = found.slice(0, MAX_LISTED).map(({ part, low, high, mean, states }) => [part, [
			!Number.isNaN(mean) && this.spell(mean, states),
			low < high && `at most ${spellNumber(high)}`,
			describeStates(states),
		].filter(Boolean).join(', ') || 'no value']);

		if (found.length > MAX_LISTED)
			facts.push(['\u2026', `${grouped(found.length - MAX_LISTED)} more; use the filter`]);
		return facts;
	}

	describe(bin) {
		const intervals = this.timeline.countIntervals(bin), [line] = this.lines;

		return [
			['Time', this.timeline.describe(bin)],
			['Intervals', intervals > 1 && grouped(intervals)],
			...this.lines.length > 1 ? this.describeSeveral(bin) :
				[['Of', line.part], ...this.describeOne(line, bin)],
		];
	}
}
