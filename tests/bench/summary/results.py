# SPDX-License-Identifier: GPL-2.0-only
"""Reads what a run of the scenarios has left, and works out costs. NaN is for none."""
import json
import statistics
from dataclasses import dataclass, field
from math import nan
from pathlib import Path
from typing import Callable, Iterable


@dataclass
class Measurement:
    scenario: str
    tool: str
    operations: float
    count: int
    samples: int
    addresses: int
    bytes: int
    ipis: int
    nanoseconds: list[int]
    # What an emulator has counted, for each lap
    instructions: list[int] = field(default_factory=list)
    accesses: list[int] = field(default_factory=list)
    # Instructions by address, over all laps
    profile: str = ""


class Run:
    """One boot of a guest, or one run on a real machine."""

    def __init__(self, folder: Path):
        self.folder = folder
        with open(folder / "measurements", encoding="utf-8") as file:
            measurements = [Measurement(**json.loads(line)) for line in file]
        self.is_emulated = (folder / "laps").exists()
        for measurement, line in self.beside(measurements, "laps"):
            laps = [lap.split(",") for lap in line.split()]
            if len(laps) != len(measurement.nanoseconds):
                raise ValueError(f"{folder}: the plugin missed laps of {measurement.scenario}")
            measurement.instructions = [int(lap[0]) for lap in laps]
            measurement.accesses = [int(lap[1]) for lap in laps]
        for measurement, line in self.beside(measurements, "profile"):
            measurement.profile = line
        self.measurements = {(each.scenario, each.tool): each for each in measurements}

    def beside(self, measurements: list[Measurement],
               name: str) -> Iterable[tuple[Measurement, str]]:
        if not (self.folder / name).exists():
            return []
        lines = (self.folder / name).read_text(encoding="ascii").splitlines()
        return zip(measurements, lines, strict=True)

    def has(self, scenario: str, tool: str) -> bool:
        return (scenario, tool) in self.measurements

    def get(self, scenario: str, tool: str) -> Measurement:
        return self.measurements[scenario, tool]

    def added(self, scenario: str, tool: str, figure: Callable[[Measurement], float]) -> float:
        """By how much a figure of one lap exceeds the bare run's, for one operation."""
        if not self.has(scenario, tool) or not self.has(scenario, "bare"):
            return nan
        measurement = self.get(scenario, tool)
        return (figure(measurement) - figure(self.get(scenario, "bare"))) / measurement.operations

    def cost(self, scenario: str, tool: str) -> float:
        """In instructions if they were counted, and else in cycles."""
        if self.is_emulated:
            return self.added(scenario, tool, lambda each: statistics.median(each.instructions))
        loop = self.get("cycles", "perf")
        rate = loop.count / sum(loop.nanoseconds)
        return self.added(scenario, tool, lambda each: rate * statistics.median(each.nanoseconds))

    def accesses(self, scenario: str, tool: str) -> float:
        if not self.is_emulated:
            return nan
        return self.added(scenario, tool, lambda each: statistics.median(each.accesses))

    def ipis(self, scenario: str, tool: str) -> float:
        return self.added(scenario, tool, lambda each: each.ipis / len(each.nanoseconds))


class Machine:
    def __init__(self, folder: Path):
        self.name = folder.name
        # That with the fewest CPUs comes first.
        self.runs = [Run(run) for run in sorted(folder.iterdir())]

    def has(self, scenario: str) -> bool:
        return any(run.has(scenario, "pmuctl") for run in self.runs)

    def run_of(self, scenario: str, widest: bool = False) -> Run:
        return [run for run in self.runs if run.has(scenario, "pmuctl")][-1 if widest else 0]

    def get(self, scenario: str) -> Measurement:
        return self.run_of(scenario).get(scenario, "pmuctl")

    def cost(self, scenario: str, tool: str = "pmuctl") -> float:
        return self.run_of(scenario).cost(scenario, tool) if self.has(scenario) else nan

    def ratio(self, scenario: str) -> float:
        return self.cost(scenario) / (self.cost(scenario, "perf") or nan)
