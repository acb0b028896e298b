"""Try small edits of an answer until one is right on every input. The edit shows the fault.

This runs where the answer lives. It knows no expected value, and asks `rate` about each result.
"""

import ast
import pickle
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations, islice, product
from typing import Any, NamedTuple

import numpy as np

from course_runtime.checker.diagnosis.exception_analysis import explain, no_return
from course_runtime.checker.diagnosis.instrumentation import Edit, Listing, is_value, kind_of
from course_runtime.checker.diagnosis.limits import Guard
from course_runtime.checker.diagnosis.messages import LIKELY, LOCAL, WORDS
from course_runtime.checker.diagnosis.mutations import calls, expressions, statements
from course_runtime.checker.execution import Function, Job, Outcome
from course_runtime.checker.monitoring import Stopwatch
from course_runtime.checker.source_snapshot import Program, Unsupported
from course_runtime.text import join_words

# Ratings of a result, from worst to best.
FAILS, RUNS, SHAPED, NEAR, KNOWN, ALMOST, RIGHT = range(7)
type Rate = Callable[[int, Outcome], int]
type Spent = Callable[[], float]  # the share of the time that has gone

# In order of how likely and how cheap they are. The first that works gives the words.
COMMON = [
    *(statements.returns, expressions.copies, expressions.limits),
    *(statements.assignments, expressions.counts, expressions.operators, expressions.conditions),
    *(calls.arguments, expressions.indices, expressions.brackets, calls.functions),
    expressions.positions,
    *(expressions.constants, statements.moves, expressions.variables, expressions.extra_steps),
    *(statements.deletions, expressions.missing_items),
]
RARE = [
    *(expressions.sizes, expressions.missing_steps, statements.insertions, statements.targets),
    *(expressions.stale_values, expressions.missing_terms),
]
MAX_STEPS = 300_000


class Finding(NamedTuple):
    kind: str
    line: int  # 0 if it is about the whole answer
    words: str
    is_repair: bool  # as against the account of an exception


def investigate(program: Program, job: Job, rate: Rate, spent: Spent) -> Iterator[Finding]:
    """What is wrong with an answer that fails on the job's first input."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), suppress(Unsupported):
        search = _Search(at := Listing(program), job.inputs, rate, spent)
        if error := explain(at):
            yield _finding(at, error)
            if error.kind == "undefined name":
                return
        if at.parameters != job.parameters and sorted(at.parameters) == sorted(job.parameters):
            yield Finding("parameters swapped", 0, WORDS["parameters swapped"], True)
            return
        other_shapes = search.other_shapes(job.parameters)
        edits, is_partial = search.repairs()
        if not edits and not search.first.error and search.first.value is None:
            edits = list(filter(None, [no_return(at)]))
        found = [_finding(at, edit) for edit in edits]
        if is_partial:
            more = f"{found[0].words}. Mend that and check again, as there is one more fault"
            found = other_shapes or [found[0]._replace(words=more)]
        yield from found or other_shapes


def _finding(at: Listing, edit: Edit) -> Finding:
    line, place = at.place(edit.node)
    words = WORDS[edit.kind].format(part=at.quote(edit.node), name=edit.name)
    return Finding(edit.kind, line, f"{place}: {words}", bool(edit.splices))


class _Search:
    def __init__(
        self, at: Listing, inputs: list[tuple[Any, ...]], rate: Rate, spent: Spent
    ) -> None:
        self.at, self.inputs, self.rate, self.spent = at, inputs, rate, spent
        self.ratings: dict[tuple[int, bytes], int] = {}
        self.order = list(range(1, len(inputs)))
        start, self.patient = time.perf_counter(), Guard(0.1, MAX_STEPS)
        self.first = at.observe(inputs[0], guard := Guard(0.05, MAX_STEPS // 10))
        # An edit that needs far longer than the answer has most likely made an endless loop.
        max_steps = 3000 if self.first.error else 8 * guard.step_count + 750
        self.hasty = Guard(min(0.05, 0.004 + 4 * (time.perf_counter() - start)), max_steps)

    def repairs(self) -> tuple[list[Edit], bool]:
        """The edits that mend the answer, and whether they leave a second fault."""
        start = self._rated(0, self.at.edited(), self.patient)
        if start == RIGHT:  # the copy does not behave like the answer, so it can show nothing
            return [], False
        singles: dict[Edit, int] = {}  # with their ratings
        pairs: set[tuple[Edit, ...]] = set()
        for edits in self._candidates(singles, start):
            if self.spent() > 1:
                break
            if edits in pairs:
                continue
            if (rating := self._try(*edits)) == RIGHT:
                return sorted(edits, key=lambda edit: edit.node.lineno), False
            if len(edits) == 1:
                singles[edits[0]] = rating
            else:
                pairs.add(edits)
        half = self._half_repair(singles, start)
        return half, bool(half)

    def _half_repair(self, singles: dict[Edit, int], start: int) -> list[Edit]:
        """An edit after which the answer makes a known mistake, and no other."""
        if start >= KNOWN and self._is_confirmed(self.at.edited(), KNOWN):
            return []
        edits = [e for e, rating in singles.items() if rating >= KNOWN and e.kind in LOCAL]
        for edit in edits[:8]:
            if self._is_confirmed(self.at.edited(edit), KNOWN):
                return [edit]
        return []

    def _candidates(self, singles: dict[Edit, int], start: int) -> Iterator[tuple[Edit, ...]]:
        """One edit, then two. A long answer has more single edits than there is time for."""

        def hopeful() -> list[Edit]:
            better = [e for e, rating in singles.items() if rating > start or rating == ALMOST]
            return sorted(better, key=lambda edit: -singles[edit])[:6]

        edits = self._edits()
        for edit in edits:
            yield (edit,)
            if self.spent() > 0.6:
                break
        likely = [e for e in singles if e.kind in LIKELY and singles[e] >= min(start, RUNS)]
        yield from product(hopeful(), likely)
        yield from islice(_same_slip_twice(singles), 200)
        yield from ((edit,) for edit in edits)
        tried = list(singles)
        yield from product(hopeful(), tried[:150])
        yield from product(hopeful()[:2], tried[150:600])
        yield from ((a, b) for a, b in combinations(likely, 2) if a.node is not b.node)
        yield from product(hopeful(), tried[150:])

    def other_shapes(self, parameters: list[str]) -> list[Finding]:
        """Whether the answer is right for the shapes that other courses use."""
        answer = self.at.edited()
        vectors = [i for i, given in enumerate(self.inputs[0]) if kind_of(given) == "vector"]
        if not vectors or self._rated(0, _reshaped(answer, [], [], False), self.hasty) >= ALMOST:
            return []
        for matrices, rows in product((False, True), ([], vectors[-1:])):
            reshaped = _reshaped(answer, vectors, rows, matrices)
            if self._rated(0, reshaped, self.hasty) >= ALMOST and self._is_confirmed(
                reshaped, ALMOST
            ):
                kind = "written for np.matrix" if matrices else "written for columns"
                names = join_words([f"`{parameters[i]}`" for i in vectors])
                return [Finding(kind, 0, WORDS[kind].format(name=names), True)]
        return []

    def _edits(self) -> Iterator[Edit]:
        at, seen = self.at, set()
        # A line below the one that raised an error can mend it only if a loop holds both.
        last = max((node.lineno for node in at.values), default=0) if self.first.error else 10**6
        reached = [node for node in reversed(at.nodes) if node.lineno <= last + 1]
        for rule, node in chain(
            product(COMMON + RARE, reached), product(COMMON, at.nodes[len(reached) :])
        ):
            for edit in _edits_by(rule, at, node):
                if edit.splices not in seen:
                    seen.add(edit.splices)
                    yield edit

    def _try(self, *edits: Edit) -> int:
        try:
            answer = self.at.edited(*edits)
        except SyntaxError, ValueError:
            return FAILS
        rating = self._rated(0, answer, self.hasty)
        return ALMOST if rating == RIGHT and not self._is_confirmed(answer, RIGHT) else rating

    def _is_confirmed(self, answer: Function, least: int) -> bool:
        stopwatch = Stopwatch()
        for number in self.order:
            if stopwatch.elapsed > 0.2 or self._rated(number, answer, self.patient) < least:
                self.order.remove(number)
                self.order.insert(0, number)  # the input that caught one lucky edit catches most
                return False
        return True

    def _rated(self, number: int, answer: Function, guard: Guard) -> int:
        outcome = guard.call(answer, self.inputs[number])
        if outcome.error or outcome.value is None:
            return FAILS
        if (key := (number, pickle.dumps(outcome))) not in self.ratings:
            self.ratings[key] = self.rate(number, outcome)
        return self.ratings[key]


def _same_slip_twice(edits: Iterable[Edit]) -> Iterator[tuple[Edit, Edit]]:
    """Pairs of one kind on one line, starting with the kinds that have fewest."""
    groups = defaultdict(list)
    for edit in edits:
        groups[edit.kind, edit.node.lineno].append(edit)
    for group in sorted(groups.values(), key=len):
        yield from ((a, b) for a, b in combinations(group, 2) if a.node is not b.node)


def _edits_by(rule: Any, at: Listing, node: Any) -> Iterator[Edit]:
    is_statement = isinstance(node, ast.stmt)
    if rule.__module__ == statements.__name__:
        applies = is_statement
    else:
        applies = is_value(node) or (rule is expressions.indices and not is_statement)
    # The same slip is often made wherever the same expression stands.
    twins, groups = at.twins.get(at.code(node), []) if applies else [], [[node]]
    if rule in COMMON and twins[:1] == [node]:
        groups += [[twin for twin in twins if twin.lineno == node.lineno], twins]
    if rule is expressions.missing_steps and isinstance(at.parents.get(node), ast.Assign):
        groups += [[twin for twin in twins if isinstance(at.parents[twin], ast.Assign)]]
    for change in rule(at, node) if applies else ():
        if isinstance(change, Edit):
            yield change
            continue
        for text, group in product(change.texts, groups):
            if text != at.code(node):
                new = text if is_statement else f"({text})"
                splices = tuple((*at.span(each), new) for each in group)
                yield Edit(change.kind, change.about or node, splices, change.name)


def _reshaped(answer: Function, columns: list[int], rows: list[int], matrices: bool) -> Function:
    """The answer, given some vectors as columns or rows, and with its results flattened."""

    def reshaped(*given: Any) -> Any:
        shaped = [
            a[None] if i in rows else a[:, None] if i in columns else a for i, a in enumerate(given)
        ]
        value = answer(*(np.matrix(a) if matrices and kind_of(a) == "table" else a for a in shaped))
        flat = [
            np.asarray(part).squeeze() for part in (value if isinstance(value, tuple) else [value])
        ]
        return tuple(flat) if isinstance(value, tuple) else flat[0]

    return reshaped
