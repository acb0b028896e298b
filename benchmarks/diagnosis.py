"""How often `check` finds the fault in a wrong answer, and how long it takes.

The answers in wrong_answers.toml are model-written from the statements alone, and nothing was
tuned to them. Each `label` is a model's reading of the message in `said`: "useful", "vague" or
"false". A message that has changed since counts as unread, and `--full` prints it.
"""

import linecache
import math
import statistics
import sys
import time
import tomllib
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import course_lib
from benchmarks.measurement import print_table
from course_lib.textbook.descent import gradient
from course_lib.textbook.projection import reconstruction_error
from course_runtime.checker.registry import COURSE
from course_runtime.checker.verdict import Verdict

LABELS = ["useful", "vague", "false", "unread"]
GIVEN = {"np": np, "pd": pd, "math": math, "combinations": combinations, "lib": course_lib}
GIVEN |= {"gradient": gradient, "reconstruction_error": reconstruction_error}


def timed_check(source: str, name: str) -> tuple[Verdict, float]:
    namespace: dict[str, Any] = {"__name__": "__main__", **GIVEN}
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(True), "<cell>")
    exec(compile(source, "<cell>", "exec"), namespace)
    start = time.perf_counter()
    return course_lib.check(namespace[name], name), time.perf_counter() - start


def source_of_words(verdict: Verdict) -> str:
    exercise = COURSE.find(verdict.exercise)
    if exercise and any(mistake.name == verdict.mistake for mistake in exercise.mistakes):
        return "a known mistake"
    return "a line" if verdict.lines else "a pattern" if verdict.diagnosis else "the check alone"


def main(full: bool = False) -> None:
    rows = tomllib.loads(Path(__file__).with_name("wrong_answers.toml").read_text("utf-8"))["wrong"]
    counts, right, extra = Counter[tuple[str, str]](), [], []
    for row in rows:
        mended, usual = timed_check(row["mended"], row["exercise"])
        verdict, seconds = timed_check(row["source"], row["exercise"])
        label = row["label"] if verdict.summary == row["said"] else "unread"
        counts.update([(source_of_words(verdict), label), ("all", label)])
        right += [usual] * mended.passed
        extra += [seconds - usual] * (source_of_words(verdict) != "a known mistake")
        if full and label == "unread":
            print(f"\n{row['source']}\n{row['fault']}\n{verdict.summary}")
    sources = ["a known mistake", "a line", "a pattern", "the check alone", "all"]
    table = [[source, *(counts[source, label] for label in LABELS)] for source in sources]
    print_table(f"Messages for {len(rows)} wrong answers", ["from", *LABELS], table)
    times = {"a right answer": right, "more for a fault that is no known mistake": extra}
    table = [[what, len(s), statistics.median(s), max(s)] for what, s in times.items()]
    print_table("Seconds for a check", ["answer", "count", "median", "most"], table)


if __name__ == "__main__":
    main("--full" in sys.argv)
