"""A measured figure beside its target."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    what: str
    measured: str
    target: str = ""
    holds: bool | None = None  # None for a figure that has no target.


def at_most(what: str, value: float, limit: float, form: str = "{:.2%}") -> Score:
    return Score(what, form.format(value), f"at most {form.format(limit)}", value <= limit)


def at_least(what: str, value: float, limit: float, form: str = "{:.0%}") -> Score:
    return Score(what, form.format(value), f"at least {form.format(limit)}", value >= limit)


def spread(values: Sequence[float]) -> float:
    """The standard deviation as a fraction of the mean."""
    return statistics.stdev(values) / statistics.mean(values)


def show(scores: Iterable[Score]) -> int:
    """Prints a Markdown table as the scores come, and returns how many missed."""
    print("| What | Measured | Target | |\n|---|--:|---|---|")
    missed = 0
    for score in scores:
        verdict = {True: "holds", False: "MISSED", None: ""}[score.holds]
        print(f"| {score.what} | {score.measured} | {score.target} | {verdict} |", flush=True)
        missed += score.holds is False
    return missed
