"""Errors that are named without loading numpy."""


class ExerciseError(Exception):
    """A fault in an exercise itself, which its author must mend."""
