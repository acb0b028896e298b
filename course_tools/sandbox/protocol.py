"""What the grader sends to a child. These go as pickles, since the grader is trusted."""

from dataclasses import dataclass

from course_runtime.checker.execution import Job

# What a template imports, once, when a notebook names the package.
SLOW_IMPORTS = {"pandas": "pandas", "scipy": "scipy.optimize", "sklearn": "sklearn.linear_model"}


@dataclass(frozen=True)
class Start:
    """Run these cells, and offer each answer where it is checked and again at the end."""

    cells: list[tuple[str, str]]  # the code, and what it printed when the student ran it
    exercises: list[str]
    files: dict[str, bytes]  # handed in with the notebook
    quick: bool  # with placeholders for plots and for the cells in `illustrations`
    illustrations: frozenset[int]
    skipped: frozenset[str]  # statements that stopped an earlier child


@dataclass(frozen=True)
class Try:
    """Run an answer that was offered."""

    offer: str
    job: Job
    cpu_seconds: float
    ticket: str  # tells this job's reply from anything that an answer wrote


@dataclass(frozen=True)
class Resume:
    """Carry on with the notebook. `check` returns only this much of the verdict."""

    status: str
    job: Job | None = None  # for a wrong answer, which is kept as it is now for its diagnosis


@dataclass(frozen=True)
class Investigate:
    """Look for the fault in an offer. Every verdict is final by now."""

    offer: str
    job: Job
    seconds: float
