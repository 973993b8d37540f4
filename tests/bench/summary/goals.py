# SPDX-License-Identifier: GPL-2.0-only
"""What is compared, and the most that pmuctl may cost."""
from typing import Callable, NamedTuple, Optional

from results import Machine


class Operation(NamedTuple):
    scenario: str
    title: str
    most: Optional[float]  # of perf's cost


OPERATIONS = [
    Operation("sample", "A sample (ip, tid, time, period)", 0.45),
    Operation("sample-chain", "A sample with a 16-deep user chain", 0.45),
    Operation("switch-own", "A switch; each task has its own group", 0.15),
    Operation("switch-differing", "The same, with different events", None),
    Operation("switch-other", "A switch between a counted task and another", 0.20),
    Operation("switch-inherited", "A switch; both tasks inherit one group", 0.50),
    Operation("switch-by-thread", "The same, with counts by thread", None),
    Operation("read", "Reading a group by system call", 0.50),
    Operation("read-direct", "Reading a group directly", 1.00),
    Operation("toggle", "Stopping and starting a group", 0.35),
    Operation("open", "Opening and closing a group; the PMU is held", 0.35),
    Operation("fork", "Fork and exit with an inherited group", 0.20),
    Operation("many-700x8", "700 events on 8 CPUs, from open to close", 0.05),
    Operation("stat", "stat -- true", 0.25),
    Operation("stat-held", "The same, while another program is counted", None),
    Operation("record", "record -g of sqlite3 at 4 kHz", 0.50),
]


class Bound(NamedTuple):
    title: str
    scenarios: tuple[str, ...]  # that it needs
    figure: Callable[..., float]  # of a machine and those
    most: float
    decimals: int = 0


def cost(machine: Machine, scenario: str) -> float:
    return machine.cost(scenario)


def above_floor(machine: Machine, scenario: str) -> float:
    return machine.cost(scenario) - machine.cost(scenario, "floor")


def growth(machine: Machine, small: str, large: str) -> float:
    return machine.cost(large) / machine.cost(small)


def bytes_of_a_thread(machine: Machine, scenario: str) -> float:
    return machine.run_of(scenario).added(scenario, "pmuctl", lambda each: each.bytes)


def mebibytes(machine: Machine, scenario: str) -> float:
    return machine.get(scenario).bytes / 2**20


def lost(machine: Machine, *scenarios: str) -> float:
    return sum(machine.get(scenario).count for scenario in scenarios)


def shortfall(machine: Machine, *scenarios: str) -> float:
    runs = [machine.get(scenario) for scenario in scenarios]
    return max(0, *(100 * (1 - run.samples / run.operations) for run in runs))


BUSY = ("busy-1s", "busy-16s", "all-clocks-1s")
BOUNDS = [
    Bound("Added to a switch, when loaded and unused", ("switch-unused",), cost, 0),
    Bound("Added to a switch of unmonitored tasks, beyond an empty probe",
          ("switch-unmonitored",), above_floor, 60),
    Bound("A switch among 10,000 monitored threads, against 100",
          ("threads-100", "threads-10000"), growth, 1.1, 2),
    Bound("A switch with 500 monitored cgroups, against 1",
          ("cgroups-1", "cgroups-500"), growth, 1.1, 2),
    Bound("Four times the events, from open to close",
          ("many-700x8", "many-2800x8"), growth, 4.4, 2),
    Bound("Four times the CPUs, likewise", ("many-700x2", "many-700x8"), growth, 4.4, 2),
    Bound("Stop and start beside 1,000 events of another PMU, against none",
          ("toggle", "toggle-beside-1000"), growth, 1.01, 2),
    Bound("Bytes of the kernel's for a monitored thread",
          ("threads-10000",), bytes_of_a_thread, 512),
    Bound("The same, with counts by thread", ("rows-10000",), bytes_of_a_thread, 512),
    Bound("MiB of `record` beside its rings, after 1 s", ("busy-1s",), mebibytes, 16, 1),
    Bound("The same after 16 s", ("busy-16s",), mebibytes, 16, 1),
    Bound("The same on 8 CPUs", ("all-clocks-1s",), mebibytes, 16, 1),
    Bound("Samples lost at 10 kHz with chains, on every CPU", BUSY, lost, 0),
    Bound("Percent by which one CPU falls short of that rate", BUSY[:2], shortfall, 5, 1),
    Bound("The same on 8 CPUs, which take turns under icount", BUSY[2:], shortfall, 5, 1),
]
