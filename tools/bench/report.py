#!/usr/bin/env python3
"""Turns the JSON of `fftsmith bench` into Markdown tables, and into a chart with --chart."""

import argparse
import json
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

from matplotlib.figure import Figure


class Result(TypedDict):
    status: str
    seconds: float | None
    bytes_per_second: float | None


class Row(TypedDict):
    shape: list[int]
    description: str
    batch: int
    arguments: str
    seconds_with_events: float | None
    scratch_bytes: int | None
    table_bytes: int | None
    growth: dict[str, float] | None
    results: dict[str, Result]


class Report(TypedDict):
    device: dict[str, str]
    libraries: list[dict[str, str]]
    rows: list[Row]
    summary: dict[str, dict[str, dict[str, float | None]]]
    best_peer: dict[str, float]


# The colours stay apart for colour-blind readers; the markers stay apart in print.
STYLES = {
    "fftsmith": ("#0072b2", "o"),
    "cuFFT": ("#009e73", "s"),
    "FFTW": ("#009e73", "P"),
    "MKL": ("#d55e00", "v"),
    "VkFFT": ("#e69f00", "^"),
    "clFFT": ("#cc79a7", "D"),
}

# A label, the subset of rows, the field, its scale and its format.
SUMMARY_LINES = [
    ("Time over fftsmith's, geometric mean", "all", "mean_time_over_fftsmith", 1, ".2f"),
    ("The same, smooth complex rows", "smooth_complex", "mean_time_over_fftsmith", 1, ".2f"),
    ("The same, other rows", "others", "mean_time_over_fftsmith", 1, ".2f"),
    ("The same, its rows under 25 microseconds", "short", "mean_time_over_fftsmith", 1, ".2f"),
    ("The same, its longer rows", "long", "mean_time_over_fftsmith", 1, ".2f"),
    ("Lowest ratio", "all", "lowest_time_over_fftsmith", 1, ".2f"),
    ("The same, its longer rows", "long", "lowest_time_over_fftsmith", 1, ".2f"),
    ("Rows compared", "all", "rows", 1, ".0f"),
    ("Median time to the first result, ms", "all", "median_first_result_seconds", 1e3, ".0f"),
    ("Median error, single precision", "all", "median_single_error", 1, ".1e"),
    ("Median error, double precision", "all", "median_double_error", 1, ".1e"),
]


def names_of(report: Report) -> list[str]:
    return [library["name"] for library in report["libraries"]]


def shape_of(row: Row) -> str:
    return "x".join(map(str, row["shape"]))


def kind_of(row: Row) -> str:
    return row["description"] + (", batch 1" if row["batch"] == 1 else "")


def markdown_table(labels: list[str], names: list[str], lines: list[list[str]]) -> str:
    rule = ["---"] * len(labels) + ["--:"] * len(names)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [labels + names, rule, *lines])


def time_cells(row: Row, scale: float) -> list[str]:
    """The row's times, with the fastest transform's in bold."""
    times = {name: result["seconds"] for name, result in row["results"].items()}
    best = min((time for name, time in times.items() if time and name != "copy"), default=None)
    cells = []
    for result in row["results"].values():
        if result["seconds"] is None:
            cells.append(result["status"])
            continue
        time = result["seconds"] * scale
        text = f"{time:.0f}" if time >= 100 else f"{time:.3g}"
        text = f"**{text}**" if result["seconds"] == best else text
        cells.append(text if result["status"] == "ok" else f"{text} ({result['status']})")
    return cells


def summary_table(report: Report) -> str:
    names = [name for name in names_of(report) if name != "copy"]
    lines = []
    for label, subset, field, scale, spec in SUMMARY_LINES:
        if subset not in report["summary"]:  # An earlier version wrote it.
            continue
        values = [report["summary"][subset][name][field] for name in names]
        lines.append([label, *("-" if v is None else format(v * scale, spec) for v in values)])
    return markdown_table([""], names, lines)


def best_peer_note(best: dict[str, float]) -> str:
    return (
        f"Against the best peer of each row, on the {best['rows']} rows where it takes 200 "
        f"microseconds or more: {best['mean_time_over_fftsmith']:.2f} in the geometric mean, and "
        f"{best['lowest_time_over_fftsmith']:.2f} at worst."
    )


def conversion_table(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        ours, copy = (row["results"][name]["bytes_per_second"] for name in ("fftsmith", "copy"))
        if ours and copy:
            cells = [f"{ours / 1e9:.4g}", f"{copy / 1e9:.4g}", f"{ours / copy:.0%}"]
            lines.append([shape_of(row), row["description"], *cells])
    return markdown_table(["shape", "conversion"], ["GB/s", "copy", "share"], lines)


def growth_table(rows: list[Row]) -> str:
    lines = []
    for before, row in pairwise(rows):
        if growth := row["growth"]:
            sizes = [f"{shape_of(one)}, batch {one['batch']}" for one in (before, row)]
            factors = [f"{growth[name]:.1f}x" for name in ("time", "n_log_n", "memory")]
            lines.append([*sizes, *factors, str(row["scratch_bytes"]), str(row["table_bytes"])])
    names = ["time", "N log N", "memory", "scratch bytes", "table bytes"]
    return markdown_table(["from", "to"], names, lines)


def event_note(row: Row, scale: float) -> str:
    seconds = row["seconds_with_events"]
    return f" ({seconds * scale:.3g} with events)" if seconds else ""


def markdown(report: Report) -> str:
    device = report["device"]
    unit, scale = ("microseconds", 1e6) if device["type"] == "gpu" else ("milliseconds", 1e3)
    versions = [f"{lib['name']} {lib['version']}" for lib in report["libraries"] if lib["version"]]
    rows = report["rows"]
    lines = [
        [shape_of(row), row["description"], str(row["batch"]), *time_cells(row, scale)]
        for row in rows
    ]
    for line, row in zip(lines, rows, strict=True):
        line[3] += event_note(row, scale)
    parts = [
        f"{device['name']}, driver {device['driver']}; {', '.join(versions)}. Times in {unit}.",
        markdown_table(["shape", "kind"], ["batch", *names_of(report)], lines),
        summary_table(report),
    ]
    if device["type"] == "cpu" and (best := report.get("best_peer")) and best["rows"]:
        parts.append(best_peer_note(best))
    if conversions := [row for row in rows if "--axes none" in row["arguments"]]:
        parts.append(conversion_table(conversions))
    if any(row["growth"] for row in rows):
        parts.append(growth_table(rows))
    return "\n\n".join(parts)


def bandwidths(report: Report, name: str) -> dict[int, float]:
    """Gigabytes of input and output a second, by row, where the library has a time."""
    return {
        index: speed / 1e9
        for index, row in enumerate(report["rows"])
        if (speed := row["results"][name]["bytes_per_second"])
    }


def chart(report: Report) -> Figure:
    rows = report["rows"]
    figure = Figure(figsize=(9, 1.8 + 0.23 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for name in names_of(report):
        speeds = bandwidths(report, name)
        places, values = list(speeds), list(speeds.values())
        if name == "copy" and speeds:
            label = "copy kernel: the limit of one pass"
            tops, bottoms = [p - 0.5 for p in places], [p + 0.5 for p in places]
            axes.vlines(values, tops, bottoms, color="#333333", linewidth=1.5, label=label)
        elif name == "fftsmith":
            axes.barh(places, values, height=0.62, color=STYLES[name][0], alpha=0.55, label=name)
        elif name in STYLES:
            color, marker = STYLES[name]
            axes.plot(values, places, marker, color=color, mec="white", mew=0.6, label=name)

    labels = [f"{shape_of(row)} {kind_of(row).replace('single ', '')}" for row in rows]
    axes.set_yticks(range(len(rows)), labels, fontsize=8.5)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlim(left=0)
    axes.set_xlabel("GB/s of input and output (more is better; single precision unless noted)")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e3e3e3")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=5, frameon=False, fontsize=9)
    figure.suptitle(f"Effective bandwidth on {report['device']['name']}", parse_math=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="from fftsmith bench --json-file")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="such as chart.png or chart.svg")
    arguments = parser.parse_args()
    try:
        report: Report = json.loads(arguments.json.read_text(encoding="utf-8"))
        print(markdown(report))
        if arguments.chart:
            chart(report).savefig(arguments.chart, dpi=130)
    except (KeyError, TypeError, json.JSONDecodeError, UnicodeDecodeError) as error:
        parser.error(f"{arguments.json} is not the JSON of fftsmith bench: {error!r:.200}")
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
