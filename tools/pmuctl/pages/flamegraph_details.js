// SPDX-License-Identifier: GPL-2.0-only
// What is shown of the box under the pointer, or of the one that the keys have chosen.
/* global grouped, percent, showTooltip */
/* exported showDetails */
'use strict';

function describeBox(tree, box) {
	const { text, object, kinds } = tree.labelOf(box);
	const { weight, self, samples } = tree.exact(box);
	const isTask = kinds.includes('task');

	return [text, {
		Self: !isTask && percent(Number(self), tree.weight[0]),
		Weight: `${grouped(weight)} ${tree.name}`,
		Samples: grouped(samples),
		Object: !isTask && (kinds.length ? `${object} (${kinds.join(', ')})` : object),
	}];
}

function describe(tree, piece) {
	if (piece.isPruned)
		return ['Callees that were too small to keep in this page', {}];
	if (!piece.nrNarrow || piece.nrNarrow === 1)
		return describeBox(tree, piece.box);
	return [`${grouped(piece.nrNarrow)} boxes that are too narrow to draw`,
		{ Widest: tree.labelOf(piece.box).text }];
}

function showDetails(tree, piece, zoom, x, y) {
	const [heading, facts] = describe(tree, piece);
	let share = percent(piece.weight, tree.weight[0]);

	if (zoom && !piece.isCaller)
		share += ` of all, ${percent(piece.weight, tree.weight[zoom])} of the zoom`;
	showTooltip(heading, Object.entries({ Share: share, ...facts }), x, y);
}
