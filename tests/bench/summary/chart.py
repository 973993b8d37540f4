# SPDX-License-Identifier: GPL-2.0-only
"""The ratios as an SVG image."""
from html import escape
from math import isnan
from typing import Iterator

from goals import Operation
from results import Machine

COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7"]
LEFT, FULL, RIGHT = 320, 420, 40  # the widths of the titles, of perf's cost, and of the margin
TOP, BAR, GAP = 48, 7, 9


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:.1f}" height="{height:g}" fill="{colour}"/>'


def draw_scale(bottom: int) -> Iterator[str]:
    for percent in range(0, 101, 25):
        x = LEFT + FULL * percent / 100
        yield box(x, TOP - 4, 1, bottom - TOP + 4, "#ddd")
        yield text(x, bottom + 14, f"{percent}%", "middle")


def draw_legend(machines: list[Machine]) -> Iterator[str]:
    yield text(LEFT - 8, 24, "pmuctl's cost, as a share of perf's", "end")
    for index, machine in enumerate(machines):
        yield box(LEFT + 80 * index, 14, 12, 12, COLOURS[index % len(COLOURS)])
        yield text(LEFT + 80 * index + 16, 24, machine.name)
    yield box(LEFT + 80 * len(machines), 12, 2, 16, "#000")
    yield text(LEFT + 80 * len(machines) + 8, 24, "the goal")


def draw_row(y: int, operation: Operation, machines: list[Machine]) -> Iterator[str]:
    height = BAR * len(machines)
    yield text(LEFT - 8, y + height / 2 + 4, operation.title, "end")
    for index, machine in enumerate(machines):
        ratio = machine.ratio(operation.scenario)
        width = 0 if isnan(ratio) else min(max(ratio, 0) * FULL, FULL + RIGHT)
        yield box(LEFT, y + BAR * index, width, BAR - 1, COLOURS[index % len(COLOURS)])
    if operation.most:
        yield box(LEFT + FULL * operation.most - 1, y - 2, 2, height + 3, "#000")


def draw(operations: list[Operation], machines: list[Machine]) -> str:
    step = max(BAR * len(machines), 12) + GAP
    bottom = TOP + step * len(operations)
    width, height = LEFT + FULL + RIGHT, bottom + 24
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             'font-family="sans-serif" font-size="12">', box(0, 0, width, height, "#fff"),
             *draw_scale(bottom), *draw_legend(machines)]
    for index, operation in enumerate(operations):
        lines += draw_row(TOP + step * index, operation, machines)
    return "\n".join(lines + ["</svg>\n"])
