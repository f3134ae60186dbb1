"""Groups of like work, fastest first, with ties."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ciphermark.analysis.ratios import Contrast, Ratio, contrast, holm_alpha
from ciphermark.analysis.rows import Row
from ciphermark.catalog import OPERATIONS, Kind
from ciphermark.study.case import Work
from ciphermark.study.model import SCOPES


@dataclass(frozen=True)
class Placed:
    row: Row
    rank: int | None  # None with too few samples.
    tied: bool
    to_best: Ratio | None  # None for the fastest.


@dataclass(frozen=True)
class Group:
    """Measured rows that differ only in algorithm, library and acceleration."""

    host: str
    kind: Kind
    work: Work  # With no algorithm.
    threads: int
    places: tuple[Placed, ...]
    alpha: float  # The level at which any two of its rows are told apart.


def rank(rows: Iterable[Row]) -> list[Group]:
    """Errors are controlled over all of a host's groups together."""
    tables: dict[str, dict[tuple[Kind, Work, int], list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row.figure:
            like_work = replace(row.work, algorithm="", blockwise=False)
            tables[row.host][row.algorithm.kind, like_work, row.case.threads].append(row)
    groups = []
    for host, table in tables.items():
        for members in table.values():
            members.sort(key=lambda row: row.figure.ns if row.figure else 0)
        doubts = {key: _doubtful_pairs([row for row in members if row.rankable]) for key, members in table.items()}
        alpha = holm_alpha([pair for pairs in doubts.values() for pair in pairs.values()])
        for key in sorted(table, key=_order):
            ties = [pair for pair, gap in doubts[key].items() if not gap.differs(alpha)]
            groups.append(Group(host, *key, _places(table[key], ties), alpha))
    return groups


def _order(key: tuple[Kind, Work, int]) -> tuple[object, ...]:
    kind, work, threads = key
    operation = list(OPERATIONS).index(work.operation) if work.operation in OPERATIONS else len(OPERATIONS)
    return list(Kind).index(kind), operation, SCOPES.index(work.scope), work.size or 0, work.variant, threads


def _doubtful_pairs(ordered: list[Row]) -> dict[tuple[int, int], Contrast]:
    """The pairs that might tie. One further apart than ten times both intervals cannot, and is not worth the test."""
    figures = [row.figure for row in ordered if row.figure]
    reach = [10 * (figure.estimate.margin() + figure.disturbance) + 2 * figure.drift for figure in figures]
    return {
        (faster, slower): contrast(ordered[slower], ordered[faster])
        for slower in range(len(ordered))
        for faster in range(slower)
        if figures[slower].estimate.value - figures[faster].estimate.value <= reach[slower] + reach[faster] + 0.02
    }


def _places(members: list[Row], ties: list[tuple[int, int]]) -> tuple[Placed, ...]:
    """A rank ends only where every row above differs from every row below."""
    ranked = [row for row in members if row.rankable]
    furthest_tie = list(range(len(ranked)))
    for faster, slower in ties:
        furthest_tie[faster] = max(furthest_tie[faster], slower)
    ranks: list[int] = []
    block_end = -1
    for at, furthest in enumerate(furthest_tie):
        ranks.append(at + 1 if at > block_end else ranks[-1])
        block_end = max(block_end, furthest)
    rank_of = {id(row): number for row, number in zip(ranked, ranks, strict=True)}
    shared = {number for at, number in enumerate(ranks) if number != at + 1}
    best = members[0]
    return tuple(
        Placed(row, number, number in shared, None if row is best else contrast(row, best).ratio())
        for row in members
        for number in [rank_of.get(id(row))]
    )
