import numpy as np
import pandas as pd
import pytest

from course_lib.datasets.preparation import LeftOut, Recipe, rows_with_target
from tests.message_data import (
    assert_contains,
    assert_raises_with,
    extract_numbers,
    get_error_message,
)

TRAINING = pd.DataFrame(
    {
        "heating": ["gas", "gas", "gas", "oil", "oil", "wood", None],
        "frontage": [60, np.nan, 70, 95, np.inf, 50, 80],
        "rooms": [3, 4, 3, 2, 5, 4, 3],
        "garden": pd.array([True, False, True, True, False, True, True], "boolean"),
    }
)


def test_recipe_applies_training_statistics_to_new_rows():
    new = pd.DataFrame(
        {
            "garden": [False, True, True],
            "heating": ["oil", "solar", None],
            "frontage": [np.nan, 1000, 2000],
            "rooms": [1, np.nan, 9],
        }
    )
    recipe = Recipe(TRAINING)
    assert recipe.apply(new).to_dict("list") == {
        "heating = oil": [1, 0, 0],
        "heating is rare": [0, 1, 0],
        "heating is missing": [0, 0, 1],
        "frontage": [70, 1000, 2000],
        "frontage is missing": [1, 0, 0],
        "rooms": [1, 3, 9],
        "garden": [0, 1, 1],
    }
    assert recipe.origins == ["heating"] * 3 + ["frontage"] * 2 + ["rooms", "garden"]
    lines = recipe.describe(new).splitlines()
    assert [extract_numbers(line) for line in lines] == [[1, 1, 1], [1, 70], [1, 3], []]
    for line, name in zip(lines, TRAINING):
        assert_contains(line, name)
    assert_contains(lines[0], "'gas'")
    with assert_raises_with(ValueError, "'rooms'"):
        recipe.apply(new.drop(columns="rooms"))


@pytest.mark.parametrize(
    ("name", "cells", "feature_count"),
    [
        ("PassengerId", [5, 9, 2, 40], 0),
        ("学号", [5, 9, 2, 40], 0),
        ("acid", [5, 9, 2, 40], 1),
        ("day", [1, 2, 4, 5], 1),
        ("name", ["Al", "Bo", "Cy", "Di"], 0),
        ("same", [0.1] * 4, 0),
        ("same", ["a"] * 4, 0),
        ("empty", [np.nan] * 4, 0),
        ("ticked", [1, np.nan, 1, np.nan], 1),
        ("when", ["01/02/2024", "03/04/2024"] * 2, 0),
    ],
)
def test_recipe_describes_every_used_or_dropped_column(name, cells, feature_count):
    table = pd.DataFrame({name: cells, "x": [0.5, 1.5, 1.0, 3.0]})
    recipe = Recipe(table)
    assert recipe.apply(table).shape == (4, feature_count + 1)
    assert isinstance(recipe.steps[0], LeftOut) == (feature_count == 0)
    assert_contains(recipe.describe(table), name)
    if feature_count == 0:
        assert recipe.steps[0].reason in recipe.describe(table)


def test_recipe_gives_distinct_description_per_cause():
    columns = [
        ("id", [5, 9, 2, 40]),
        ("a", [5, 9, 2, 40]),
        ("a", [1, 2, 4, 5]),  # may be row numbers
        ("a", ["Al", "Bo", "Cy", "Di"]),
        ("a", [0.1] * 4),
        ("a", [np.nan] * 4),
        ("a", [1, np.nan, 1, np.nan]),
        ("a", ["01/02/2024", "03/04/2024"] * 2),
    ]
    descriptions = set()
    for name, cells in columns:
        table = pd.DataFrame({name: cells, "x": [0.5, 1.5, 1.0, 3.0]})
        descriptions.add(Recipe(table).steps[0].describe(table[name]))
    assert len(descriptions) == len(columns)


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y/%m/%d %H:%M", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", None]
)
def test_dates_become_years(form):
    dates = pd.Series(pd.to_datetime(["2020-01-01", "2021-07-02", "2023-12-31"]))
    table = pd.DataFrame({"sold": dates.dt.strftime(form) if form else dates})
    years = Recipe(table).apply(table)["sold (years)"]
    assert years.tolist() == pytest.approx([2020, 2021.5, 2024], abs=0.005)


def test_recipe_rejects_date_in_different_format():
    recipe = Recipe(pd.DataFrame({"sold": ["2020-01-01", "2021-07-02", "2023-12-31"]}))
    assert recipe.apply(pd.DataFrame({"sold": [None]})).iloc[0, 0] == pytest.approx(2021.5, 1e-5)
    with assert_raises_with(ValueError, "'sold'", "'last May'"):
        recipe.apply(pd.DataFrame({"sold": ["2022-01-01", "last May"]}))


def test_recipe_without_features_raises_and_names_dropped_column():
    with assert_raises_with(ValueError, "owner"):
        Recipe(pd.DataFrame({"owner": ["Al", "Bo", "Cy"]}))


SALES = pd.DataFrame({"town": list("ab") * 7, "one": 1, "Price": [1, np.nan, np.inf, *range(11)]})


def test_rows_with_target_prints_dropped_rows_columns_and_duplicate_count(capsys):
    usable = rows_with_target(SALES, "Price", "one")
    assert usable.shape == (12, 2)
    summary, dropped_rows, dropped_columns, duplicates = capsys.readouterr().out.splitlines()
    assert_contains(summary, 12, 14, "'Price'")
    assert_contains(dropped_rows, "1, 2")
    assert_contains(dropped_columns, "'one'")
    assert extract_numbers(duplicates) == [1]


@pytest.mark.parametrize(
    ("row_count", "arguments", "expected_data"),
    [
        (14, ["Price", ["Price"]], ["'Price'"]),
        (14, ["town"], ["'town'", "'one'", "'Price'"]),
        (14, ["one"], ["'one'"]),
        (11, ["Price"], ["'Price'", 9, 10]),
    ],
)
def test_rows_with_target_rejects_unusable_target_by_name(row_count, arguments, expected_data):
    with assert_raises_with(ValueError, *expected_data):
        rows_with_target(SALES.head(row_count), *arguments)


@pytest.mark.parametrize(
    ("arguments", "unknown", "closest"),
    [(["price"], "price", "Price"), (["Price", ["ton"]], "ton", "town")],
)
def test_rows_with_target_suggests_closest_column_name(arguments, unknown, closest):
    message = get_error_message(ValueError, rows_with_target, SALES, *arguments)
    assert_contains(message, repr(unknown))
    # The message lists every column once, and the suggested column a second time.
    assert [name for name in SALES if message.count(repr(name)) == 2] == [closest]


def test_recipe_rejects_column_with_changed_type():
    training = pd.DataFrame(
        {"doors": ["2", "2", "2", "4", "4", "5+"], "size": [1.5, 2, 3, 2, 1, 4]}
    )
    recipe = Recipe(training)
    with pytest.raises(ValueError, match=r"text=\['doors'\]"):
        recipe.apply(pd.DataFrame({"doors": [4], "size": [2.0]}))
    with assert_raises_with(ValueError, "'size'"):
        recipe.apply(pd.DataFrame({"doors": ["4"], "size": ["large"]}))
    assert recipe.apply(pd.DataFrame({"doors": [np.nan], "size": [None]})).notna().all(axis=None)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_column_varying_only_by_rounding_is_treated_as_constant(dtype):
    shares = np.random.default_rng(0).dirichlet(np.ones(8), 50).astype(dtype)
    table = pd.DataFrame({"tiny": 1e-30 * shares[:, 0], "total": sum(shares.T)})
    assert table["total"].nunique() > 1 and Recipe(table).origins == ["tiny"]
    with assert_raises_with(ValueError, "'total'"):
        rows_with_target(table, "total")
