"""How an exercise is declared, and the answer key that follows from it."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from course_runtime.checker.comparison import form, map_labels
from course_runtime.checker.conversion import Labeled, Opaque, iterate_parts
from course_runtime.checker.execution import Function, Outcome, call, error_text
from course_runtime.exceptions import ExerciseError
from course_runtime.module_paths import TEXTBOOK_PACKAGE


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer, and what to tell someone whose answer behaves like it."""

    name: str  # a few words, for the class report; two forms of one mistake may share them
    message: str  # what to look at, without giving the answer away
    wrong: Function | None  # None where its outcomes are stored instead


@dataclass(frozen=True)
class Case:
    """One input, with what the reference and each known mistake do on it."""

    arguments: tuple[Any, ...]
    held_back: tuple[Any, ...] = ()  # given to `verify`, never to the answer
    expected: Any = None
    wrong: tuple[Outcome, ...] = ()  # in the order of the exercise's mistakes


@dataclass(frozen=True, eq=False)
class Exercise:
    """One checked exercise. See docs/exercises.md for a worked example."""

    signature: str  # as in the notebook: "cost(X, y, theta)"
    inputs: Callable[[np.random.Generator], Iterable[tuple[Any, ...] | Case]]  # smallest first
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    reference: Function | None = None  # by default, the function in the solution notebook
    # For a task with many right answers: verify(value, *arguments, *held_back) -> a complaint.
    verify: Callable[..., str | None] | None = None
    forbidden: tuple[str, ...] = ()  # functions, classes, or keys of restrictions.METHODS
    tolerance: float = 1e-6
    unordered: bool = False  # the result is a set of indices
    practice: bool = False  # it earns marks only where a points file names it
    # The catalogue fills in the rest.
    chapter: str = ""
    transfer: bool = False  # declared under solutions/, so students never get its code
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # earlier answers, by `textbook`
    stored: Callable[[int], list[Case]] | None = None  # the answer keys, where no solution is

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def parameters(self) -> list[str]:
        listed = self.signature.partition("(")[2].removesuffix(")").split(",")
        return [parameter.partition("=")[0].strip() for parameter in listed if parameter]

    @property
    def textbook(self) -> str:
        """The reference as "module:function", if it is in the textbook."""
        if self.reference and self.reference.__module__.startswith(TEXTBOOK_PACKAGE):
            return f"{self.reference.__module__}:{self.reference.__name__}"
        return ""

    @property
    def bans(self) -> tuple[str, ...]:
        """All that is forbidden. The textbook's own solution always is."""
        return tuple(dict.fromkeys([*self.textbook.split(":")[1:], *self.forbidden]))

    def cases(self, seed: int) -> list[Case]:
        """The answer key for a seed. No other exercise has a bearing on it."""
        if self.stored:
            return self.stored(seed)
        rng = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        try:
            given = [case if isinstance(case, Case) else Case(case) for case in self.inputs(rng)]
        except Exception as error:
            raise ExerciseError(
                f"The inputs of `{self.name}` fail with {error_text(error)}"
            ) from error
        if not given or not all(isinstance(case.arguments, tuple) for case in given):
            raise ExerciseError(f"The inputs of `{self.name}` must be tuples, such as `(v,)`.")
        cases = [self._worked(case) for case in given]
        if not self.verify:
            self._require_comparable([case.expected for case in cases])
        return cases

    def _require_comparable(self, results: list[Any]) -> None:
        """Refuse a solution whose `results` could not tell a wrong answer from a right one."""
        problems = []
        for part in iterate_parts(results):
            if isinstance(part, Opaque):
                problems.append(part.description)
            elif isinstance(part, Labeled) and map_labels(part) is None:
                problems.append(f"{form(part)} with a repeated label")
        if all(result is None for result in results):
            problems.append("None for every input")
        if problems:
            raise ExerciseError(
                f"The solution of `{self.name}` returns {problems[0]}, which cannot be compared "
                "with an answer. Return numbers, text, arrays, lists, dicts, Series or "
                "DataFrames. To mark a plot, ask for it in a written question."
            )

    def _worked(self, case: Case) -> Case:
        if not self.verify and self.reference:
            right = call(self.reference, case.arguments)
            if right.error:
                raise ExerciseError(f"The solution of `{self.name}` fails with {right.error}")
            case = replace(case, expected=right.value)
        wrong = tuple(call(m.wrong, case.arguments) for m in self.mistakes if m.wrong)
        return replace(case, wrong=wrong)
