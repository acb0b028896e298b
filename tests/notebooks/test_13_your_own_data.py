"""Chapter 13 on tables that it has never met, and the claims that none of its cells prints."""

import re
import subprocess
import sys
import warnings

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn import datasets as bundled
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_lib import read_table
from course_lib.datasets.preparation import Labelled, LeftOut, Recipe
from course_lib.demos.own_data import TableWorkbench, upload_button
from course_tools.paths import notebooks
from tests.message_data import assert_contains, assert_raises_with, extract_numbers


def run_chapter(path=None, target=None):
    """Run every cell, with nothing changed but the two settings."""
    namespace = {}
    cells = nbformat.read(notebooks(chapter=13)[0], 4).cells
    program = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for name, value in [("PATH", path), ("TARGET", target)]:
        if value is not None:
            namespace[f"MY_{name}"] = value
            program = re.sub(rf"(?m)^{name} = .*", f"{name} = MY_{name}", program, count=1)
    with (
        mpl.rc_context(),
        warnings.catch_warnings(action="error"),
        pytest.MonkeyPatch.context() as m,
    ):
        m.setattr(plt, "show", lambda: plt.gcf().draw_without_rendering() or plt.close())
        exec(program, namespace)
    run = type("Run", (), namespace)
    assert np.allclose(run.model.predict(run.raw[run.test]), run.predicted)
    # Whatever the table, the report in original units is scikit-learn's model.
    raw = run.features.iloc[:, run.chosen].to_numpy()
    peer = make_pipeline(StandardScaler(), Ridge(run.lam)).fit(raw[run.train], run.y[run.train])
    reported = run.coefficients[0] + raw[run.test] @ run.coefficients[1:]
    assert reported == pytest.approx(peer.predict(raw[run.test]), abs=1e-5 * run.y.std())
    return run


def skill(run):
    """The test error, as a share of the error of guessing the mean."""
    return run.rmse(run.actual, run.predicted) / run.rmse(run.actual, run.y[run.train].mean())


def test_lesson_runs_on_workbook_with_title_and_non_ascii_names(tmp_path, capsys):
    table = bundled.load_diabetes(as_frame=True, scaled=False).frame
    table = table.rename(columns={"bmi": "体重指数", "s5": "$a_b$ <i>", "target": "病情 <1 y> $"})
    table["sex"] = table["sex"].map({1: "男", 2: "女"})
    table.insert(0, "patient_id", np.arange(len(table)) + 7000)
    table["seen"] = pd.date_range("2020-01-01", periods=len(table))
    table.loc[::50, "病情 <1 y> $"] = table.loc[3::20, "bp"] = np.nan
    with pd.ExcelWriter(tmp_path / "糖尿病.xlsx") as book:
        pd.DataFrame([["Clinic records"]]).to_excel(book, header=False, index=False)
        table.to_excel(book, startrow=2, index=False)

    run = run_chapter(tmp_path / "糖尿病.xlsx", "病情 <1 y> $")
    assert skill(run) < 0.85 and len(run.y) == len(table) - 9
    steps = {step.name: step for step in run.recipe.steps}
    assert isinstance(steps["patient_id"], LeftOut) and isinstance(steps["sex"], Labelled)
    assert steps["seen"].date_format and steps["bp"].had_gaps
    output = capsys.readouterr().out
    assert run.recipe.describe(run.inputs) in output
    assert_contains(output, "'Clinic records'", "0, 50, 100", "× 体重指数", "× $a_b$ <i>")


def test_lesson_drops_constant_empty_and_collinear_columns_of_european_csv(tmp_path):
    table = bundled.load_wine(as_frame=True).frame
    table["cépage"] = table.pop("target").map({0: "Barolo", 1: "Grignolino", 2: "Barbera"})
    table = table.assign(year=1991, twice=2 * table["proline"], notes=np.nan)
    table.loc[::9, "ash"] = np.nan
    options = {"sep": ";", "decimal": ",", "na_rep": "?", "lineterminator": "\r\n"}
    table.to_csv(tmp_path / "vins.csv", index=False, encoding="utf-8-sig", **options)

    run = run_chapter(str(tmp_path / "vins.csv"), "alcohol")
    assert skill(run) < 0.8
    assert not {"proline", "twice"} <= set(run.names[run.order])
    assert [s.name for s in run.recipe.steps if isinstance(s, LeftOut)] == ["year", "notes"]


def test_iris_as_aligned_text_with_no_header(tmp_path):
    np.savetxt(tmp_path / "iris.txt", bundled.load_iris().data, fmt="%7.1f")
    run = run_chapter(tmp_path / "iris.txt", "column 4")
    assert len(run.y) == 150 and skill(run) < 0.35


def test_lesson_reads_upload_instead_of_path(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = b"x,y\n" + b"".join(b"%d,%d\n" % (x, 3 + 2 * x) for x in range(10))
    upload_button().keep("line.csv", content)
    assert run_chapter(target="y").coefficients == pytest.approx([3, 2], abs=1e-4)
    assert_contains(capsys.readouterr().out, "line.csv", "PATH")


def test_lesson_prints_extra_warning_for_few_rows(capsys, tmp_path):
    templates = []
    for row_count in (10, 400):
        x = np.random.default_rng(0).normal(size=row_count)
        pd.DataFrame({"x": x, "y": 3 + 2 * x}).to_csv(tmp_path / "line.csv", index=False)
        run_chapter(tmp_path / "line.csv", "y")
        lines = capsys.readouterr().out.splitlines()
        templates.append({line for line in lines if not extract_numbers(line)})
    assert len(templates[0] - templates[1]) == 1


def test_more_columns_than_rows(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 150))).add_prefix("gene ")
    table["y"] = 5 * table["gene 7"] - 3 * table["gene 99"]
    table.to_csv(tmp_path / "wide.tsv", sep="\t", index=False)
    run = run_chapter(tmp_path / "wide.tsv", "y")
    assert list(run.names[run.chosen[:2]]) == ["gene 7", "gene 99"] and skill(run) < 0.01


def test_a_target_that_is_constant_on_some_small_samples(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=["a", "b", "c"])
    table.assign(y=1.0 * (table["b"] > 2)).to_csv(tmp_path / "rare.csv", index=False)
    run = run_chapter(tmp_path / "rare.csv", "y")
    assert "b" in run.names[run.chosen]


@pytest.fixture(scope="module")
def ames():
    return run_chapter()


def prepared(run, train):
    """The standardised features, their names and their deviations, learned from these rows."""
    features = run.Recipe(run.inputs.iloc[train]).apply(run.inputs)
    _, mean, std = run.standardize(features.iloc[train])
    return run.apply_scaling(features, mean, std), features.columns, np.array(std)


def test_what_the_prose_says_of_the_ames_sales(ames):
    table, residuals = ames.table, ames.actual - ames.predicted
    assert table["Garage finish"][table["Garage (sq ft)"] == 0].isna().all()
    assert ames.difference < 1e-3 and skill(ames) < 0.5
    slopes = dict(zip(ames.names[ames.chosen], ames.coefficients[1:]))
    assert slopes["Bedrooms"] < 0 and round(slopes["Living area (sq ft)"]) == 45
    assert residuals[np.argsort(ames.actual)[-20:]].mean() > 30_000
    misses = ames.X @ ames.theta - ames.y
    worst = table.iloc[np.argsort(misses)[-3:]]
    assert misses.argmax() in ames.validation
    assert worst["Living area (sq ft)"].min() > 4500 and worst["Price ($)"].max() < 200_000


@pytest.mark.slow
def test_the_ames_model_on_thirty_splits(ames):
    y, errors, areas = ames.y, [], []
    for seed in range(30):
        train, validation, test = ames.split_rows(len(y), seed)
        Z, names, std = prepared(ames, train)
        columns = ames.forward_selection(Z[train], y[train] - y[train].mean(), 27)
        _, lam = ames.best_penalty(Z, y, columns, train, validation)
        X = ames.add_intercept(Z[:, columns])
        theta = ames.ridge(X[train], y[train], lam)
        slopes = dict(zip(names[columns], theta[1:] / std[columns]))
        predicted = X[test] @ theta
        residuals, is_high = y[test] - predicted, predicted > np.median(predicted)
        assert slopes["Bedrooms"] < 0
        assert residuals[is_high].std() > 1.5 * residuals[~is_high].std()
        errors.append(ames.rmse(y[test], predicted))
        areas.append(slopes["Living area (sq ft)"])
    assert np.percentile(errors, [0, 50, 100]) == pytest.approx([32_000, 36_000, 44_000], abs=500)
    assert np.median(areas) == pytest.approx(55, abs=2)


def errors_of_the_three_methods(run, m):
    errors = []
    for seed in range(30):
        train, validation, _ = run.split_rows(len(run.y), seed)
        Z, seen = prepared(run, train[:m])[0], train[:m]
        sets = run.three_choices(Z[seen], run.y[seen], 8).values()
        errors.append([run.best_penalty(Z, run.y, one, seen, validation)[0] for one in sets])
    return np.array(errors)


@pytest.mark.slow
def test_no_method_always_wins(ames):
    errors = errors_of_the_three_methods(ames, len(ames.train))
    medians = np.median(errors, axis=0)
    assert medians.max() < 1.02 * medians.min() and set(errors.argmin(axis=1)) == {0, 1, 2}
    errors = errors_of_the_three_methods(ames, 40)
    is_close = errors <= 1.01 * errors.min(axis=1, keepdims=True)
    assert is_close.sum(axis=0) == pytest.approx([9, 5, 25], abs=1)  # ties vary with rounding


@pytest.mark.slow
def test_leakage_makes_noise_look_useful_with_every_seed(ames):
    for seed in range(30):
        rng, ratios = np.random.default_rng(seed), []
        noise, y = rng.normal(size=(100, 2000)), rng.normal(size=100)
        for seen in [100, 60]:
            picks = ames.forward_selection(noise[:seen] - noise[:seen].mean(axis=0), y[:seen], 15)
            X = ames.add_intercept(noise[:, picks])
            guesses = X[60:] @ np.linalg.lstsq(X[:60], y[:60])[0]
            ratios.append(ames.rmse(y[60:], guesses) / ames.rmse(y[60:], y[:60].mean()))
        assert ratios[0] < 0.8 and ratios[1] > 1


def test_optional_code_blocks_reproduce_quoted_figures(ames, capsys):
    cells = nbformat.read(notebooks(chapter=13)[0], 4).cells
    namespace = dict(vars(ames))
    for code in re.findall(r"(?s)```python\n(.*?)```", "\n".join(cell.source for cell in cells)):
        exec(code, namespace)
    assert [namespace["low"], namespace["high"]] == pytest.approx([29_000, 36_000], abs=500)
    assert np.mean(np.array(namespace["scores"]) < namespace["high"]) == pytest.approx(0.95)
    assert extract_numbers(capsys.readouterr().out)[-4:] == [100, 0.5, 60, 1.5]


def test_the_gains_by_hand(accepts):
    r = np.array([-3.0, 1.0, 2.0])

    def gain(column):
        return r @ r - np.linalg.lstsq(np.array([column], float).T, r)[1][0]

    assert [gain([-1, 0, 1]), gain([2, -4, 2])] == pytest.approx([12.5, 1.5])
    assert accepts("gain of a third column", round(gain([-1, 1, 0]), 9))


def test_the_questions_on_recipes(accepts):
    table = pd.DataFrame({"colour": list("rgbyrgby"), "weight": [1, 2, np.nan, 4, 5, 6, 7, 9]})
    assert accepts("count the features", Recipe(table).apply(table).shape[1])
    recipe = Recipe(pd.DataFrame({"x": [2, 4, 12, np.nan]}))
    assert accepts("fill a test row", recipe.apply(pd.DataFrame({"x": [20, 30, np.nan]}))["x"][2])
    table = pd.DataFrame({"heating": ["oil", "wood", "gas"] * 2 + ["gas"]})
    oil, wood = Recipe(table).apply(table).to_numpy()[:2] @ [-3, -8]
    assert accepts("oil against wood", oil - wood)


def test_table_workbench_presets_show_effects_that_lesson_describes():
    demo = TableWorkbench(lam=0.01)
    training, validation = demo.training.y, demo.held_out.y
    assert np.diff(training).max() <= 0 < np.diff(validation).max()
    assert validation[10] < 1.05 * validation.min()
    demo.press("Blind to the target")
    assert demo.held_out.y[:26].min() > validation[10] > demo.held_out.y[40]
    assert demo.held_out.y[3] < 0.7 and demo.held_out.y[3] - demo.held_out.y[15] < 0.05
    assert demo.rival.y == pytest.approx(validation, abs=1e-3)
    demo.press("Many columns")
    bars = np.abs(demo.bars.x)
    assert extract_numbers(demo.unlisted.text) == [28]
    demo.press("Heavy penalty")
    assert np.nansum(np.abs(demo.bars.x)) < 0.6 * np.nansum(bars)
    demo.press("Reset")
    demo.set(predicted="Age", k=2, lam=1.0)
    assert demo.held_out.y[2] < 0.005
    assert [label.text for label in demo.listed[:2]] == ["Year built", "Year sold"]


def test_read_table_behaves_as_lesson_describes():
    with assert_raises_with(ValueError, 2, "decimal="):
        read_table(b"x;y\n1,234;2")
    assert read_table(b"x,y\n-999,2", missing=[-999])["x"].isna().all()


WITH_NUMPY_ALONE = """
import json, sys

sys.modules.update(dict.fromkeys(["scipy", "pandas", "matplotlib", "sklearn"]))
from course_runtime.checker.registry import COURSE

for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]))
for exercise in COURSE.exercises("13_your_own_data"):
    assert check(globals()[exercise.name]).passed, exercise.name
    for mistake in exercise.mistakes:
        for case in exercise.inputs(np.random.default_rng(0)):
            mistake.wrong(*getattr(case, "arguments", case))
"""


def test_the_exercises_need_only_numpy():
    """They also run in a browser, which has no other package."""
    solutions = notebooks("solutions", chapter=13)[0]
    command = [sys.executable, "-c", WITH_NUMPY_ALONE, solutions]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
