// SPDX-License-Identifier: GPL-2.0-only
// Joins the controls to the charts.
/* global data, byId, make, grouped, showCaveats, showTooltip, hideDetails */
/* global Series, Timeline, Chart, spellDuration */
'use strict';

const LEAST_DRAG = 5, ZOOM_FACTOR = 2, PAN_SHARE = 0.25;
const timeline = new Timeline(data), charts = makeCharts(), viewport = byId('viewport');
const parts = new Set(data.series.map(({ part }) => part.toLowerCase()));
// The chart and the span that are pointed at, and where a drag began.
let chosen = null, cursor = null, dragFrom = null;

function makeCharts() {
	const byName = new Map();

	for (const series of data.series) {
		const key = JSON.stringify([series.name, series.unit, series.copy]);

		if (!byName.has(key))
			byName.set(key, new Chart(series, timeline));
		byName.get(key).add(new Series(series, timeline));
		series.values = series.states = null;
	}
	return [...byName.values()];
}

const shownCharts = () => charts.filter(chart => chart.lines.length);
const xOf = ({ clientX }) => Math.max(0,
	Math.min(clientX - byId('ticks').getBoundingClientRect().left, timeline.width));

function drawInSight() {
	const inSight = new Set(shownCharts().filter(({ element }) => {
		const { top, bottom } = element.getBoundingClientRect();

		return bottom > 0 && top < innerHeight;
	}));

	for (const chart of charts) {
		if (inSight.has(chart))
			chart.draw();
		else if (chart.drawn)
			chart.forget();
	}
}

function markRange(range) {
	for (const chart of charts) {
		chart.showCursor(chart.drawn && range);
		chart.element.classList.toggle('chosen', chart === chosen);
	}
}

// With no pointer, the details go under the cursor.
function showCursor(pointer) {
	const bin = chosen && timeline.binOf(cursor);

	markRange(bin);
	if (!bin)
		return hideDetails();

	const { left, bottom } = chosen.area.getBoundingClientRect();

	showTooltip(chosen.name, chosen.describe(bin),
		...pointer ? [pointer.clientX, pointer.clientY] : [left + bin.right, bottom - 14]);
}

function dropCursor() {
	chosen = cursor = dragFrom = null;
	showCursor();
}

function summarize() {
	const { intervals, usual, stride, shown, end } = timeline;

	return [
		`${grouped(intervals)} interval${intervals === 1 ? '' : 's'}` +
			(intervals ? ` of ${spellDuration(usual / stride)}` : ''),
		shown < end ? `showing ${spellDuration(shown)} of ${spellDuration(end)}` :
			end && `${spellDuration(end)} in all`,
	].filter(Boolean).join(' \u00b7 ');
}

function show(pointer) {
	timeline.layOut(Math.max(1, byId('ticks').clientWidth));
	// One at the very edge would be cut off.
	byId('ticks').replaceChildren(...timeline.ticks
		.filter(({ x, text }) => timeline.size && x + 3 * text.length < timeline.width + 16)
		.map(({ x, text }) => {
			const tick = make('span', text);

			tick.style.left = `${x}px`;
			return tick;
		}));
	byId('summary').textContent = summarize();
	byId('closer').disabled = !timeline.size || timeline.shown <= timeline.least;
	byId('farther').disabled = byId('reset').disabled = timeline.shown >= timeline.end;
	drawInSight();
	showCursor(pointer);
}

function view(from, to, pointer) {
	timeline.view(from, to);
	show(pointer);
}

// The pointer or the cursor stays where it is.
function zoom(factor, pointer) {
	const { from, to, shown, begins, ends, least } = timeline;
	const still = pointer ? timeline.timeAt(xOf(pointer)) :
		timeline.binOf(cursor) && chosen ? (begins[cursor] + ends[cursor]) / 2 : (from + to) / 2;
	const scale = Math.max(1 / factor, least / shown);

	view(still - (still - from) * scale, still + (to - still) * scale, pointer);
}

function pan(share) {
	view(timeline.from + share * timeline.shown, timeline.to + share * timeline.shown);
}

function applyFilter() {
	const words = byId('filter').value.toLowerCase().split(/[\s,]+/).filter(Boolean);

	charts.forEach(chart => chart.filter(words, parts));
	byId('empty').hidden = shownCharts().length > 0;
	byId('empty').textContent = charts.length ? 'Nothing matches the filter.' :
		'There are no intervals to show.';
	dropCursor();
	show();
}

function clearFilter() {
	byId('filter').value = '';
	applyFilter();
}

function placeCursor(span) {
	const { begins, ends, from, to, size } = timeline;

	cursor = Math.max(0, Math.min(span, size - 1));
	viewport.focus();
	chosen.element.scrollIntoView({ block: 'nearest' });

	const shift = Math.min(0, begins[cursor] - from) || Math.max(0, ends[cursor] - to);

	view(from + shift, to + shift);
}

// The first key only shows the cursor.
function move(right, down) {
	const shown = shownCharts(), bin = chosen && timeline.binOf(cursor);

	if (!bin) {
		chosen = chosen || shown.find(chart => chart.drawn) || shown[0];
		return placeCursor(timeline.bins[0].first);
	}
	chosen = shown[shown.indexOf(chosen) + down] || chosen;
	placeCursor(right > 0 ? bin.end : right < 0 ? bin.first - 1 : cursor);
}

function jump(findSpan) {
	move(0, 0);

	const span = findSpan();

	if (span !== null)
		placeCursor(span);
}

function reset() {
	if (timeline.shown < timeline.end)
		view(0, timeline.end);
	else
		clearFilter();
}

const KEYS = new Map([
	['ArrowLeft', ({ shiftKey }) => shiftKey ? pan(-PAN_SHARE) : move(-1, 0)],
	['ArrowRight', ({ shiftKey }) => shiftKey ? pan(PAN_SHARE) : move(1, 0)],
	['ArrowUp', () => move(0, -1)],
	['ArrowDown', () => move(0, 1)],
	['Home', () => jump(() => 0)],
	['End', () => jump(() => timeline.size)],
	['p', () => jump(() => chosen.findPeak())],
	['+', () => zoom(ZOOM_FACTOR)],
	['=', () => zoom(ZOOM_FACTOR)],
	['-', () => zoom(1 / ZOOM_FACTOR)],
]);

function findAction({ key, target }) {
	if (target === byId('filter'))
		return (key === 'Escape' || key === 'Enter') && (() => {
			if (key === 'Escape')
				clearFilter();
			viewport.focus();
		});
	if (key === '/')
		return () => byId('filter').select();
	return key === 'Escape' ? reset : shownCharts().length && KEYS.get(key);
}

function followPointer(chart, event) {
	const x = xOf(event);

	chosen = chart;
	cursor = timeline.spanAt(timeline.timeAt(x));
	if (dragFrom === null || Math.abs(x - dragFrom) < LEAST_DRAG)
		return showCursor(event);
	hideDetails();
	markRange({ left: Math.min(x, dragFrom), right: Math.max(x, dragFrom) });
}

function endDrag(event) {
	const edges = dragFrom === null ? [0, 0] : [dragFrom, xOf(event)].sort((a, b) => a - b);

	dragFrom = null;
	if (edges[1] - edges[0] >= LEAST_DRAG)
		view(...edges.map(x => timeline.timeAt(x)));
}

// A plain turn of the wheel scrolls the charts.
function turnWheel(event) {
	const sideways = event.shiftKey ? event.deltaX || event.deltaY :
		Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;

	if (event.ctrlKey || event.metaKey)
		zoom(ZOOM_FACTOR ** Math.max(-1, Math.min(-event.deltaY / 100, 1)), event);
	else if (sideways)
		pan(sideways / timeline.width);
	else
		return;
	event.preventDefault();
}

for (const chart of charts) {
	const { area } = chart;

	area.addEventListener('pointermove', event => followPointer(chart, event));
	area.addEventListener('pointerdown', event => {
		if (event.button)
			return;
		dragFrom = xOf(event);
		area.setPointerCapture(event.pointerId);
	});
	area.addEventListener('pointerup', endDrag);
	area.addEventListener('pointercancel', dropCursor);
	area.addEventListener('pointerleave', dropCursor);
	area.addEventListener('dblclick', () => view(0, timeline.end));
	area.addEventListener('wheel', turnWheel, { passive: false });
	byId('charts').append(chart.element);
}
document.addEventListener('keydown', event => {
	const action = !event.ctrlKey && !event.metaKey && !event.altKey && findAction(event);

	if (action) {
		event.preventDefault();
		action(event);
	}
});
viewport.addEventListener('scroll', drawInSight);
byId('closer').addEventListener('click', () => zoom(ZOOM_FACTOR));
byId('farther').addEventListener('click', () => zoom(1 / ZOOM_FACTOR));
byId('reset').addEventListener('click', () => view(0, timeline.end));
byId('filter').addEventListener('input', applyFilter);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => show());

document.title = byId('title').textContent = byId('title').title = data.title;
showCaveats([
	...data.caveats,
	data.stride > 1 && 'There were too many values to keep, so each step here is ' +
		`${grouped(data.stride)} intervals, with their mean, least and most; ` +
		'for single intervals use a longer -I, fewer events or a shorter run',
].filter(Boolean));
applyFilter();
new ResizeObserver(() => show()).observe(viewport);
