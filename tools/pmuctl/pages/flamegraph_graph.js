// SPDX-License-Identifier: GPL-2.0-only
/* global byId, make */
/* exported Graph */
'use strict';

const ROW_HEIGHT = 18;
const LEAST_WIDTH = 2;
const LEAST_WIDTH_FOR_TEXT = 26;
const SPARE_ROWS = 10;

function shadeOf(text) {
	let sum = 0;

	for (let i = 0; i < Math.min(text.length, 64); i++)
		sum = (sum * 31 + text.charCodeAt(i)) % 1009;
	return sum / 1009;
}

// Lays a tree out as rows of pieces, and draws the rows that are in sight. A piece is a box,
// a run of boxes that are too narrow to draw, or a box's pruned callees.
class Graph {
	constructor() {
		this.viewport = byId('viewport');
		this.element = byId('graph');
		this.rows = [];
		this.pieces = new WeakMap();
		this.found = null;
		this.chosen = null;
	}

	layOut(tree, zoom) {
		const width = this.element.getBoundingClientRect().width;

		this.tree = tree;
		this.scale = tree.weight[zoom] ? width / tree.weight[zoom] : 0;
		this.rows = [];
		for (let box = zoom, level = tree.level[zoom]; level >= 0; level--) {
			const weight = tree.weight[box];

			this.rows[level] = [{ box, level, weight, left: 0, width, isCaller: box !== zoom }];
			box = tree.parent[box];
		}
		for (let level = tree.level[zoom]; this.rows[level].length; level++) {
			this.rows.push([]);
			for (const piece of this.rows[level]) {
				if (!piece.nrNarrow && !piece.isPruned)
					this.placeCallees(piece, this.rows[level + 1]);
			}
		}
		this.rows.pop();
		this.chosen = this.chosen && this.pieceOf(this.chosen.box);
		this.element.style.height = `${this.rows.length * ROW_HEIGHT}px`;
		this.draw();
	}

	placeCallees(caller, row) {
		const { tree, scale } = this, level = caller.level + 1;
		const pruned = tree.pruned[caller.box];
		let left = caller.left, run = null;

		for (let box = caller.box + 1; box < tree.end[caller.box]; box = tree.end[box]) {
			const weight = tree.weight[box], width = weight * scale;

			if (width >= LEAST_WIDTH) {
				row.push({ box, level, weight, left, width });
				run = null;
			} else if (!run) {
				run = { box, level, weight, left, width, nrNarrow: 1, first: box };
				row.push(run);
			} else {
				run.box = weight > tree.weight[run.box] ? box : run.box;
				run.weight += weight;
				run.width += width;
				run.nrNarrow++;
			}
			if (run)
				run.end = tree.end[box];
			left += width;
		}
		if (pruned) {
			row.push({
				box: caller.box, level, weight: pruned, left, width: pruned * scale,
				isPruned: true,
			});
		}
	}

	pieceOf(box) {
		const row = this.rows[this.tree.level[box]] || [];

		return row.find(piece => piece.box === box && !piece.isPruned) || null;
	}

	// A narrow piece stands for all that is above it too.
	matches(piece) {
		const { found, tree } = this;

		if (!found || piece.isPruned)
			return false;
		if (piece.nrNarrow)
			return found.before[piece.end] > found.before[piece.first];
		return Boolean(found.flags[tree.label[piece.box]]);
	}

	makeElement(piece) {
		const { text, kinds } = this.tree.labelOf(piece.box);
		const isBox = !piece.nrNarrow && !piece.isPruned;
		const element = make('div', isBox && piece.width >= LEAST_WIDTH_FOR_TEXT ? text : '');

		element.className = isBox ? kinds.join(' ') : 'narrow';
		element.classList.toggle('caller', Boolean(piece.isCaller));
		element.classList.toggle('match', this.matches(piece));
		element.classList.toggle('chosen', piece === this.chosen);
		element.style.left = `${piece.left}px`;
		element.style.width = `${piece.width}px`;
		element.style.bottom = `${piece.level * ROW_HEIGHT}px`;
		element.style.setProperty('--shade', shadeOf(text));
		this.pieces.set(element, piece);
		return element;
	}

	rowsInSight() {
		const { scrollTop, clientHeight } = this.viewport;

		return [-scrollTop, clientHeight - scrollTop].map(y => Math.floor(y / ROW_HEIGHT));
	}

	draw() {
		const [lowest, highest] = this.rowsInSight();
		const elements = document.createDocumentFragment();

		this.drawn = [Math.max(0, lowest - SPARE_ROWS), highest + SPARE_ROWS];
		for (const row of this.rows.slice(this.drawn[0], this.drawn[1] + 1)) {
			for (const piece of row) {
				if (piece.width >= 0.25 || piece === this.chosen || this.matches(piece))
					elements.append(this.makeElement(piece));
			}
		}
		this.element.replaceChildren(elements);
	}

	followScroll() {
		const [lowest, highest] = this.rowsInSight();

		if (Math.max(0, lowest) < this.drawn[0] || highest > this.drawn[1])
			this.draw();
	}

	reveal(level) {
		const [lowest, highest] = this.rowsInSight();

		if (level <= lowest || level >= highest - 1)
			this.scrollTo(level);
	}

	// Leaves most of the room to what the level calls.
	scrollTo(level) {
		this.viewport.scrollTop = this.viewport.clientHeight / 8 - level * ROW_HEIGHT;
		this.followScroll();
	}

	// The piece that an arrow key leads to, if any.
	neighbour(piece, across, up) {
		const row = this.rows[piece.level + up] || [];
		const overlap = other => Math.min(other.left + other.width, piece.left + piece.width) -
			Math.max(other.left, piece.left);

		if (across)
			return row[row.indexOf(piece) + across];
		return row.filter(other => overlap(other) > 1e-9)
			.sort((a, b) => overlap(b) - overlap(a))[0];
	}

	// Where its middle is in the window.
	locate(piece) {
		const { left, bottom } = this.element.getBoundingClientRect();

		return [left + piece.left + piece.width / 2, bottom - (piece.level + 0.5) * ROW_HEIGHT];
	}
}
