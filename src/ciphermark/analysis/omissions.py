"""The work that a claim is about and that a run of its study left out, through --quick or other flags."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ciphermark import catalog
from ciphermark.analysis.rows import Row
from ciphermark.analysis.selection import Selection, trimmed_work
from ciphermark.plan import make_plan
from ciphermark.results.reader import Result
from ciphermark.results.records import Usage
from ciphermark.runners.manifest import manifests
from ciphermark.study.case import Case
from ciphermark.study.model import SCOPES, Measure, Study
from ciphermark.study.statements import Claim

_ANY = ""  # Stands for whichever libraries are ready.


class Omissions:
    def __init__(self, result: Result, claims: Sequence[Claim]) -> None:
        self._study = result.header.study
        self._names = {each.label: each.name for host in result.hosts.values() for each in host.libraries.values()}
        self._ready = [_ANY, *dict.fromkeys(name for each in claims for s in each.selectors for name in s.library)]

    def of(self, claim: Claim) -> str:
        """In words, or nothing if the run holds all the claim's work."""
        trimmed = [work for selector in claim.selectors for work in trimmed_work(selector, self._study.trimmed)]
        if trimmed:
            return f"--quick left out {_some(trimmed, 3)}"
        if not self._study.designed:
            return ""
        by_library = any(selector.library for selector in claim.selectors)
        lost = [
            str(row.case if by_library else replace(row.case, library=_ANY)).strip()
            for selector in claim.selectors
            for row in Selection({}).select(self._lost[by_library], replace(selector, host=(), position=()))
        ]
        return f"the run's flags left out {_some(lost, 1)}" if lost else ""

    @cached_property
    def _lost(self) -> Mapping[bool, list[Row]]:
        """By whether it matters which library did the work."""
        designed, kept = self._cases(self._study.designed), self._cases(self._study.measures)
        by_name = {*kept, *(replace(case, library=self._names.get(case.library, case.library)) for case in kept)}
        by_work = {replace(case, library=_ANY) for case in kept}
        return {
            True: [_unmeasured(case) for case in designed if case not in by_name],
            False: [_unmeasured(case) for case in designed if replace(case, library=_ANY) not in by_work],
        }

    def _cases(self, measures: Sequence[Measure]) -> list[Case]:
        """One algorithm at a time, since the study as designed may be over the limit on cases."""
        scopes: dict[str, Sequence[str]] = defaultdict(lambda: SCOPES)
        scopes |= {name: manifest.scopes for name, manifest in manifests().items()}
        scopes |= {label: scopes[name] for label, name in self._names.items()}
        return [
            case
            for measure in measures
            for algorithm in filter(None, map(catalog.algorithms().get, measure.algorithms))
            if not measure.operations or set(measure.operations) & set(algorithm.operations)
            for case in make_plan(Study("", (replace(measure, algorithms=(algorithm.id,)),)), scopes, self._ready).cases
        ]


def _unmeasured(case: Case) -> Row:
    algorithm = catalog.algorithms()[case.work.algorithm]
    return Row("", None, case, algorithm, None, "skipped", "", None, Usage("", case.id))


def _some(names: Sequence[str], most: int) -> str:
    names = list(dict.fromkeys(names))
    shown = max(most - 1, 1)
    return ", ".join(names) if len(names) <= most else f"{', '.join(names[:shown])} and {len(names) - shown:,} more"
