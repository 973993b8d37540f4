// SPDX-License-Identifier: GPL-2.0-only
// What all pages share. Names from a recording are only ever set as textContent.
/* exported data, byId, make, grouped, percent, showCaveats */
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
