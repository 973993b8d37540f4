# SPDX-License-Identifier: GPL-2.0-only
"""Says in which of the kernel's functions the added instructions are."""
import bisect
from collections import Counter

from results import Measurement, Run

MOST_ROWS = 40


class Symbols:
    def __init__(self, run: Run):
        with open(run.folder / "symbols", encoding="utf-8") as file:
            rows = (line.split() for line in file)
            symbols = sorted((int(row[0], 16), " ".join(row[2:])) for row in rows
                             if row[1] in "tT" and not row[2].startswith("$"))
        self.starts = [0] + [start for start, _ in symbols]
        self.names = ["(user mode)"] + [name for _, name in symbols]

    def by_function(self, measurement: Measurement) -> Counter[str]:
        """For the average lap."""
        functions: Counter[str] = Counter()
        for pair in measurement.profile.split():
            address, count = pair.split(",")
            name = self.names[bisect.bisect(self.starts, int(address, 16)) - 1]
            functions[name] += int(count)
        return Counter({name: round(count / len(measurement.nanoseconds))
                        for name, count in functions.items()})


def print_profiles(title: str, run: Run) -> None:
    symbols = Symbols(run)
    for (scenario, tool), measurement in run.measurements.items():
        if tool != "pmuctl" or not run.has(scenario, "bare"):
            continue
        added = symbols.by_function(measurement)
        added.subtract(symbols.by_function(run.get(scenario, "bare")))
        print(f"\n{title}, {scenario}: {added.total() / measurement.operations:,.0f}\n")
        for name, count in added.most_common(MOST_ROWS):
            if count >= measurement.operations:
                print(f"{count / measurement.operations:14,.0f}  {name}")
