# SPDX-License-Identifier: GPL-2.0-only
"""Reads what a run of the scenarios has left, and works out costs."""
import json
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Optional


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
    instructions: Optional[list[int]] = None
    accesses: Optional[list[int]] = None
    # Instructions by address, over all laps
    profile: Optional[str] = None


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

    def beside(self, measurements, name):
        if not (self.folder / name).exists():
            return []
        lines = (self.folder / name).read_text(encoding="ascii").splitlines()
        return zip(measurements, lines, strict=True)

    def get(self, scenario: str, tool: str) -> Optional[Measurement]:
        return self.measurements.get((scenario, tool))

    def added(self, scenario: str, tool: str, figure) -> Optional[float]:
        """By how much a figure of one lap exceeds the bare run's, for one operation."""
        measurement, bare = self.get(scenario, tool), self.get(scenario, "bare")
        if not measurement or not bare:
            return None
        return (figure(measurement) - figure(bare)) / measurement.operations

    def cost(self, scenario: str, tool: str) -> Optional[float]:
        """In instructions if they were counted, and else in cycles."""
        if self.is_emulated:
            return self.added(scenario, tool, lambda each: statistics.median(each.instructions))
        loop = self.get("cycles", "perf")
        rate = loop.count / sum(loop.nanoseconds)
        return self.added(scenario, tool, lambda each: rate * statistics.median(each.nanoseconds))

    def accesses(self, scenario: str, tool: str) -> Optional[float]:
        if not self.is_emulated:
            return None
        return self.added(scenario, tool, lambda each: statistics.median(each.accesses))

    def ipis(self, scenario: str, tool: str) -> Optional[float]:
        return self.added(scenario, tool, lambda each: each.ipis / len(each.nanoseconds))


class Machine:
    def __init__(self, folder: Path):
        self.name = folder.name
        # That with the fewest CPUs comes first.
        self.runs = [Run(run) for run in sorted(folder.iterdir())]

    def run_of(self, scenario: str, widest: bool = False) -> Optional[Run]:
        runs = reversed(self.runs) if widest else self.runs
        return next((run for run in runs if run.get(scenario, "pmuctl")), None)

    def get(self, scenario: str, tool: str = "pmuctl") -> Optional[Measurement]:
        run = self.run_of(scenario)
        return run.get(scenario, tool) if run else None

    def cost(self, scenario: str, tool: str = "pmuctl") -> Optional[float]:
        run = self.run_of(scenario)
        return run.cost(scenario, tool) if run else None

    def ratio(self, scenario: str) -> Optional[float]:
        ours, theirs = self.cost(scenario), self.cost(scenario, "perf")
        return ours / theirs if ours is not None and theirs else None
