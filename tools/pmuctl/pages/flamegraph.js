// SPDX-License-Identifier: GPL-2.0-only
// Joins the controls to the graph.
/* global data, byId, make, grouped, percent, showCaveats */
/* global Tree, Search, Graph, showDetails, hideDetails */
'use strict';

const ARROWS = new Map([
	['ArrowLeft', [-1, 0]], ['ArrowRight', [1, 0]], ['ArrowUp', [0, 1]], ['ArrowDown', [0, -1]],
]);
const graph = new Graph(), search = new Search();
let tree, zoom, earlierZooms, nextMatch;

function show() {
	hideDetails();
	graph.layOut(tree, zoom);
	byId('back').disabled = !earlierZooms.length;
	byId('reset').disabled = !zoom;
	byId('zoomed').textContent = zoom ?
		`Zoomed to ${percent(tree.weight[zoom], tree.weight[0])}: ${tree.labelOf(zoom).text}` : '';
}

function showZoom(box) {
	zoom = box;
	show();
	graph.scrollTo(tree.level[box]);
}

function zoomTo(box) {
	if (box === zoom)
		return;
	earlierZooms.push(zoom);
	showZoom(box);
}

function goBack() {
	if (earlierZooms.length)
		showZoom(earlierZooms.pop());
}

function describeMatches({ weight, unknown, outermost }, isExpression) {
	const whole = tree.weight[0], how = isExpression ? 'Regular expression' : 'Text';

	if (!outermost.length)
		return unknown ? 'No match among the boxes that were kept' : 'No match';
	return `${how} matches ${unknown ? 'at least ' : ''}${percent(weight, whole)} of all`;
}

function showMatches(found, words) {
	graph.found = found;
	graph.draw();
	nextMatch = 0;
	byId('matched').textContent = words;
}

function startSearch() {
	const query = byId('search').value.trim();

	search.cancel();
	showMatches(null, query && 'Searching\u2026');
	if (!query)
		return;
	search.start(tree.labels.slice(1).map(label => label.text), query, result => {
		if (result.problem)
			return showMatches(null, result.problem);

		// The label "all" is ours, and matches nothing.
		const flags = new Uint8Array(tree.labels.length);

		flags.set(result.flags, 1);
		const found = tree.match(flags);

		showMatches(found, describeMatches(found, result.isExpression));
	});
}

function zoomToNextMatch() {
	const boxes = graph.found ? graph.found.outermost : [];

	if (boxes.length)
		zoomTo(boxes[nextMatch++ % boxes.length]);
}

function describePruning() {
	const weight = tree.pruned.reduce((sum, part) => sum + part, 0);

	return `This page keeps the ${grouped(tree.size - 1)} widest boxes and leaves out ` +
		`${grouped(tree.leftOut)}, so ${percent(weight, tree.weight[0])} of the weight lacks ` +
		'its innermost frames; filter the report, or use --folded, to see them';
}

function describeFilters(unfiltered) {
	return `The filters passed ${percent(tree.weight[0], unfiltered)} of this event, ` +
		'and the shares here are of that part';
}

function showEvent(index) {
	const event = data.events[index] || { name: '', labels: [], boxes: '0 0 0 0 0' };

	tree = new Tree(event);

	const { weight, samples } = tree.exact(0);

	byId('summary').textContent = `${grouped(samples)} sample${samples === 1 ? '' : 's'}` +
		(samples ? ` \u00b7 ${grouped(weight)} ${tree.name}` : '');
	showCaveats([
		...data.caveats,
		event.unfiltered && describeFilters(event.unfiltered),
		tree.leftOut && describePruning(),
	].filter(Boolean));
	byId('empty').hidden = samples > 0;
	graph.element.hidden = !samples;
	graph.found = graph.chosen = null;
	earlierZooms = [];
	showZoom(0);
	startSearch();
}

function choose(piece) {
	if (!piece || graph.element.hidden)
		return;
	graph.chosen = piece;
	graph.viewport.focus();
	graph.reveal(piece.level);
	graph.draw();
	showDetails(tree, piece, zoom, ...graph.locate(piece));
}

function clearSearch() {
	byId('search').value = '';
	startSearch();
}

// These return whether the key was theirs.
function takeSearchKey(key) {
	if (key === 'Enter') {
		zoomToNextMatch();
	} else if (key === 'Escape') {
		clearSearch();
		graph.viewport.focus();
	}
	return key === 'Enter' || key === 'Escape';
}

function takeGraphKey(key, isOnControl) {
	if (key === '/')
		byId('search').select();
	else if (key === 'Escape')
		(zoom ? zoomTo : clearSearch)(0);
	else if (key === 'Backspace')
		goBack();
	else if (key === 'Enter' && !isOnControl && graph.chosen)
		zoomTo(graph.chosen.box);
	else if (ARROWS.has(key) && document.activeElement !== byId('event'))
		choose(graph.chosen ? graph.neighbour(graph.chosen, ...ARROWS.get(key)) :
			graph.pieceOf(zoom));
	else
		return false;
	return true;
}

document.addEventListener('keydown', event => {
	const { key, target } = event;

	if (event.ctrlKey || event.metaKey) {
		// The browser's own search would find only what is drawn.
		if (key === 'f' && takeGraphKey('/'))
			event.preventDefault();
	} else if (!event.altKey && (target === byId('search') ? takeSearchKey(key) :
		takeGraphKey(key, byId('controls').contains(target)))) {
		event.preventDefault();
	}
});
graph.element.addEventListener('click', ({ target }) => {
	const piece = graph.pieces.get(target);

	graph.chosen = null;
	if (piece)
		zoomTo(piece.box);
});
graph.element.addEventListener('mousemove', ({ target, clientX, clientY }) => {
	const piece = graph.pieces.get(target);

	if (piece)
		showDetails(tree, piece, zoom, clientX, clientY);
	else
		hideDetails();
});
graph.element.addEventListener('mouseleave', hideDetails);
graph.viewport.addEventListener('blur', hideDetails);
graph.viewport.addEventListener('scroll', () => graph.followScroll());
byId('back').addEventListener('click', goBack);
byId('reset').addEventListener('click', () => zoomTo(0));
byId('search').addEventListener('input', startSearch);
byId('event').addEventListener('change', ({ target }) => showEvent(target.selectedIndex));

document.title = byId('title').textContent = byId('title').title = data.title;
byId('event').append(...data.events.map(event => make('option', event.name)));
byId('event').hidden = data.events.length < 2;
byId('event').selectedIndex = Math.max(0, data.events.findIndex(event => event.labels.length));
showEvent(byId('event').selectedIndex);
new ResizeObserver(show).observe(graph.viewport);
