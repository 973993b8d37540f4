// SPDX-License-Identifier: GPL-2.0-only
// What all pages share. Names from a recording are only ever set as textContent.
/* exported data, byId, make, grouped, percent, showCaveats, showTooltip, hideDetails */
'use strict';

const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);

function make(tag, text) {
	const element = document.createElement(tag);

	element.textContent = text;
	return element;
}

// Takes digits too, for numbers that a double cannot hold.
function grouped(number) {
	return BigInt(number).toLocaleString('en-US');
}

function percent(part, whole) {
	const share = whole ? 100 * part / whole : 0;

	return part && share < 0.005 ? '<0.01%' : `${share.toFixed(2)}%`;
}

function showCaveats(sentences) {
	byId('caveats').replaceChildren(...sentences.map(text => make('li', text)));
}

// facts are pairs of a term and its value; those with no value are left out.
function showTooltip(heading, facts, x, y) {
	const details = byId('details'), list = make('dl', ''), GAP = 14;

	for (const [term, value] of facts) {
		if (value)
			list.append(make('dt', term), make('dd', value));
	}
	details.replaceChildren(make('h2', heading), list);
	details.hidden = false;

	const { offsetWidth: width, offsetHeight: height } = details;

	details.style.left = `${Math.max(0, Math.min(x + GAP, innerWidth - width - GAP))}px`;
	details.style.top =
		`${y + GAP + height < innerHeight ? y + GAP : Math.max(0, y - GAP - height)}px`;
}

function hideDetails() {
	byId('details').hidden = true;
}
