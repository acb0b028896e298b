"""The exercise author's API. `problems` has input generators."""

from course_runtime.checker.api import check, hint
from course_runtime.checker.execution import Formula
from course_runtime.checker.exercise import Case, Exercise, Mistake
from course_runtime.checker.solution_loader import Solutions

__all__ = ["Case", "Exercise", "Formula", "Mistake", "Solutions", "check", "hint"]
