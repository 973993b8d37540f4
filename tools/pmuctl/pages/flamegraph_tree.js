// SPDX-License-Identifier: GPL-2.0-only
/* exported Tree, KINDS */
'use strict';

// By the bits of enum label_kind.
const KINDS = ['task', 'kernel', 'inlined', 'unnamed'];

// An event's boxes. A box is an index; those above it come next, up to its end.
// Nothing here recurses, since a chain may be deeper than the browser's stack.
class Tree {
	constructor(event) {
		this.name = event.name;
		this.leftOut = event.leftOut;
		this.labels = [['all', '', 1], ...event.labels].map(([text, object, bits]) => (
			{ text, object, kinds: KINDS.filter((kind, bit) => bits >> bit & 1) }));
		this.lines = event.boxes.split(',');
		this.size = this.lines.length;
		for (const column of ['level', 'label', 'parent', 'end'])
			this[column] = new Int32Array(this.size);
		this.weight = new Float64Array(this.size);
		// The weight of a box's callees that the page does not hold.
		this.pruned = new Float64Array(this.size);
		this.link();
	}

	link() {
		const open = [];
		const close = end => {
			const { box, rest } = open.pop();

			this.end[box] = end;
			this.pruned[box] = Number(rest);
		};

		for (let box = 0; box < this.size; box++) {
			const { level, label, weight, self } = this.exact(box);

			while (open.length > level)
				close(box);
			this.level[box] = level;
			this.label[box] = label;
			this.weight[box] = Number(weight);
			if (level) {
				this.parent[box] = open[level - 1].box;
				open[level - 1].rest -= weight;
			}
			open.push({ box, rest: weight - self });
		}
		while (open.length)
			close(this.size);
	}

	exact(box) {
		const [level, label, weight, self, samples] = this.lines[box].split(' ');

		return {
			level: Number(level),
			label: Number(label),
			weight: BigInt(weight),
			self: BigInt(self),
			samples: Number(samples),
		};
	}

	labelOf(box) {
		return this.labels[this.label[box]];
	}

	// Takes a flag for each label. A stack counts once, at its outermost match.
	// "unknown" is the weight that might match too, had it not been pruned.
	match(flags) {
		const found = { flags, outermost: [], weight: 0, unknown: 0 };

		found.before = new Int32Array(this.size + 1);
		for (let box = 0, covered = 0; box < this.size; box++) {
			const matches = flags[this.label[box]];

			found.before[box + 1] = found.before[box] + matches;
			if (box < covered)
				continue;
			if (matches) {
				found.outermost.push(box);
				found.weight += this.weight[box];
				covered = this.end[box];
			} else {
				found.unknown += this.pruned[box];
			}
		}
		found.outermost.sort((a, b) => this.weight[b] - this.weight[a]);
		return found;
	}
}
