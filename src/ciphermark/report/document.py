"""A report: all that any format shows, worked out once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ciphermark.analysis.merge import Site, merge
from ciphermark.analysis.ranking import Group, rank
from ciphermark.analysis.rows import Row
from ciphermark.analysis.scaling import scaling
from ciphermark.analysis.sizes import Crossover, Curve, crossovers, curves
from ciphermark.report import naming
from ciphermark.report.ranking_tables import fastest_libraries, ranking_legend, ranking_tables
from ciphermark.report.table import Table
from ciphermark.report.view import View
from ciphermark.results.reader import Result
from ciphermark.results.records import Header, Notice
from ciphermark.study.case import Case


@dataclass(frozen=True)
class Page:
    """What the formats for people show, in this order."""

    title: str
    intro: Sequence[str]  # A line or two on the machine.
    tables: Sequence[Table]
    notes: Sequence[str]  # The legend of the marks used, and what was left out.
    notices: Sequence[Notice]
    brief: bool  # Meant to be taken in at a glance.


@dataclass(frozen=True)
class Report(Page):
    view: View
    headers: Sequence[Header]  # One for each result file.
    sites: Mapping[str, Site]  # Each `Row.host` with its machine, libraries and runs.
    rows: Sequence[Row]  # Merged and filtered, whatever their status.
    groups: Sequence[Group]  # All measured rows, ranked. The tables of a survey show fewer.
    curves: Sequence[Curve]
    crossovers: Sequence[Crossover]
    scaling: Mapping[tuple[str, Case], float]  # By host and case.


def make_report(results: Sequence[Result], view: View) -> Report:
    merged = merge(results, view.by)
    rows = view.filters.apply(merged.rows, merged.sites)
    groups = rank(rows)
    if view.best:
        rows = fastest_libraries(groups)
        groups = rank(rows)
    all_curves = curves(rows)
    return Report(
        title=naming.listed([result.header.study.title for result in results]),
        intro=[],
        tables=ranking_tables(groups, len(merged.sites) > 1),
        notes=[*ranking_legend(groups), *naming.standing_legend(rows), *naming.mark_legend(rows)],
        notices=merged.notices,
        brief=False,
        view=view,
        headers=[result.header for result in results],
        sites=merged.sites,
        rows=rows,
        groups=groups,
        curves=all_curves,
        crossovers=crossovers(all_curves),
        scaling=scaling(merged.rows),
    )
