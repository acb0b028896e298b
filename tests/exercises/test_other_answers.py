"""Answers written as students write them, and not as the solutions and known mistakes are.

Each file in answers/ lists right and wrong versions of a function `f`, all model-written. A wrong
version may give its `mistake` name, and the `cause` for which the exercise's `verify` rejects it.
"""

import re
import tomllib
from functools import partial
from pathlib import Path

import pytest

from course_lib import check
from course_runtime.checker.evaluation import assess
from course_runtime.checker.execution import run_answer
from course_runtime.checker.registry import COURSE


def answers(kind):
    for path in sorted(Path(__file__).with_name("answers").glob("*.toml")):
        chapter = tomllib.loads(path.read_text("utf-8"))
        for row in chapter.get(kind, []):
            source = f"{chapter.get('setup', '')}\n{row['source']}"
            yield pytest.param(row, source, id=f"{path.stem}-{row['exercise']}")


@pytest.mark.parametrize(("row", "source"), list(answers("right")))
def test_another_right_answer_passes(answer, row, source):
    verdict = check(answer(source, "f"), row["exercise"])
    assert verdict.passed, verdict


@pytest.mark.parametrize(("row", "source"), list(answers("wrong")))
def test_a_wrong_answer_is_told_what_to_look_at(answer, row, source):
    verdict = check(answer(source, "f"), row["exercise"])
    assert verdict.status == "wrong"
    assert verdict.mistake == row.get("mistake", verdict.mistake)


def test_verify_gives_one_message_for_each_cause(answer):
    pairs = set()
    for row, source in (parameter.values for parameter in answers("wrong")):
        if "cause" in row:
            runner = partial(run_answer, answer(source, "f"))
            wording = re.sub(r"[-\d.]+", "", assess(COURSE.find(row["exercise"]), runner).summary)
            pairs.add(((row["exercise"], row["cause"]), wording.partition("`")[0]))
    causes, wordings = map(set, zip(*pairs))
    assert len(causes) == len(wordings) == len(pairs)
