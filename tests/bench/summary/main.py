#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-2.0-only
"""usage: main.py FOLDER MACHINE...

Prints the tables of a run, and leaves its chart in the folder. It fails if the two
tools have not delivered the same. A figure that misses its goal is in bold.
"""
import sys
from math import isnan
from pathlib import Path
from typing import Callable, Iterator, Optional

import chart
from goals import BOUNDS, OPERATIONS
from profiles import print_profiles
from results import Machine, Run

# The tools' own code in user mode is counted too, and is not the same.
TOLERANCE = 0.005
# Samples by frequency depend on the time, which includes their cost. Processes differ
# in their environments.
TOLERANCES = {"record": 0.05, "stat": 0.05, "stat-held": 0.05}
# With several CPUs, QEMU's Arm does not count exactly.
ARM_TOLERANCES = TOLERANCES | {"many-700x8": 0.1}


def number(value: Optional[float], decimals: int = 0, most: Optional[float] = None) -> str:
    if value is None or isnan(value):
        return ""
    rounded = round(value, decimals) + 0.0  # or a small negative figure would show as -0
    words = f"{rounded:,.{decimals}f}"
    return f"**{words}**" if most is not None and rounded > most else words


def print_table(title: str, heads: list[str], rows: list[list[str]], nr_fixed: int = 1) -> None:
    rows = [row for row in rows if any(row[nr_fixed:])]
    if rows:
        print(f"\n{title}\n")
        for row in [heads, ["---"] + ["--:"] * (len(heads) - 1), *rows]:
            print("| " + " | ".join(row) + " |")


def pair(figure: Callable[[str, str], float], scenario: str, decimals: int = 0) -> str:
    values = [number(figure(scenario, tool), decimals) for tool in ("pmuctl", "perf")]
    return " / ".join(values) if all(values) else ""


def by_operation(machines: list[Machine], cell: Callable[[Machine, str], str]) -> list[list[str]]:
    return [[operation.title] + [cell(machine, operation.scenario)
                                 if machine.has(operation.scenario) else ""
                                 for machine in machines] for operation in OPERATIONS]


def print_operations(machines: list[Machine]) -> None:
    names = [machine.name for machine in machines]
    unit = "Instructions" if machines[0].runs[0].is_emulated else "Cycles"

    print_table("pmuctl / perf", ["Operation", "Goal", *names], [
        [operation.title, number(operation.most, 2)] +
        [number(machine.ratio(operation.scenario), 3, operation.most) for machine in machines]
        for operation in OPERATIONS], nr_fixed=2)
    for title, cell in [
        (unit, lambda machine, scenario: pair(machine.cost, scenario)),
        ("Register accesses",
         lambda machine, scenario: pair(machine.run_of(scenario).accesses, scenario)),
        ("IPIs", lambda machine, scenario: pair(machine.run_of(scenario, True).ipis, scenario, 1)),
    ]:
        print_table(f"{title}, pmuctl / perf", ["Operation", *names], by_operation(machines, cell))
    print_table("Floors", ["Operation", *names], by_operation(
        machines, lambda machine, scenario: number(machine.cost(scenario, "floor"))))


def print_bounds(machines: list[Machine]) -> None:
    print_table("Growth and memory", ["Figure", "Goal", *(machine.name for machine in machines)], [
        [bound.title, number(bound.most, bound.decimals)] +
        [number(bound.figure(machine, *bound.scenarios), bound.decimals, bound.most)
         if all(map(machine.has, bound.scenarios)) else "" for machine in machines]
        for bound in BOUNDS], nr_fixed=2)


def find_differences(run: Run, tolerances: dict[str, float]) -> Iterator[str]:
    for operation in OPERATIONS:
        if not all(run.has(operation.scenario, tool) for tool in ("pmuctl", "perf")):
            continue
        ours, theirs = (run.get(operation.scenario, tool) for tool in ("pmuctl", "perf"))
        if not theirs.count and not theirs.samples:
            yield f"{operation.scenario}: perf has delivered nothing"
        for field in "count", "samples", "addresses":
            got, wanted = getattr(ours, field), getattr(theirs, field)
            if abs(got - wanted) > wanted * tolerances.get(operation.scenario, TOLERANCE):
                yield f"{operation.scenario}: {field}: {got} from pmuctl, {wanted} from perf"


def main(folder: Path, names: list[str]) -> int:
    machines = [Machine(folder / name) for name in names]
    status = 0

    print_operations(machines)
    print_bounds(machines)
    (folder / "chart.svg").write_text(
        chart.draw([operation for operation in OPERATIONS if operation.most], machines))
    for machine in machines:
        tolerances = ARM_TOLERANCES if machine.name.startswith("arm64") else TOLERANCES
        for run in machine.runs:
            if (run.folder / "profile").exists():
                print_profiles(machine.name, run)
            for difference in find_differences(run, tolerances):
                print(f"bench: {machine.name}: {difference}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
