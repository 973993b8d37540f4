// SPDX-License-Identifier: GPL-2.0-only
/* exported Search */
'use strict';

const PATIENCE_MS = 5000;

// Runs in a worker, which can be stopped if an expression would never finish.
function testNames({ data: { names, expression } }) {
	postMessage(Uint8Array.from(names, name => expression.test(name)));
}

// Finds names by plain text or, if none contains the text, by regular expression.
class Search {
	constructor() {
		const source = new Blob([`onmessage = ${testNames}`], { type: 'text/javascript' });

		this.url = URL.createObjectURL(source);
	}

	cancel() {
		clearTimeout(this.timer);
		if (this.worker)
			this.worker.terminate();
		this.worker = null;
	}

	// Calls back with { flags, isExpression } or with { problem }, unless it is cancelled.
	start(names, query, answer) {
		const anyCase = query === query.toLowerCase();
		const flags = Uint8Array.from(
			names, name => (anyCase ? name.toLowerCase() : name).includes(query));
		const finish = result => {
			this.cancel();
			answer(result);
		};
		let expression;

		this.cancel();
		if (flags.includes(1) || !/[\\^$.|?*+()[{]/.test(query))
			return answer({ flags });
		try {
			expression = new RegExp(query, anyCase ? 'i' : '');
		} catch (error) {
			return answer({ problem: 'No match; nor is this a valid regular expression' });
		}
		this.worker = new Worker(this.url);
		this.worker.onmessage = reply => finish({ flags: reply.data, isExpression: true });
		this.worker.onerror = event => {
			event.preventDefault();
			finish({ problem: 'The browser cannot run this regular expression' });
		};
		this.worker.postMessage({ names, expression });
		this.timer = setTimeout(finish, PATIENCE_MS,
			{ problem: 'This regular expression takes too long; try a simpler one' });
	}
}
