import numpy as np
import pandas as pd
import pytest

from course_lib import diagnose
from course_lib.datasets import AMES_TABLE
from tests.message_data import assert_contains, extract_numbers


@pytest.fixture
def table():
    values = np.random.default_rng(0).standard_normal((50, 3))
    return pd.DataFrame(values, columns=["a", "b", "c"]).assign(one=1)


def found(X):
    return [(finding.kind, finding.columns) for finding in diagnose(X).findings]


def test_diagnose_full_rank_table_reports_shape_and_no_findings(table):
    assert found(table) == []
    assert (diagnose(table).shape, diagnose(table).rank) == ((50, 4), 4)
    assert extract_numbers(repr(diagnose(table))) == [50, 4, 4]


def test_diagnose_names_constant_columns_except_intercept(table):
    X = table.assign(tenth=0.1, zero=0, again=1)
    assert found(X) == [("constant", [4, 5, 6])]
    assert_contains(repr(diagnose(X)), "'tenth'", "'zero'", "'again'")


@pytest.mark.parametrize("unit", [1e-200, 1e-15, 1e15, 1e200])
def test_bad_units_are_not_collinearity_and_do_not_hide_it(table, unit):
    assert [kind for kind, _ in found(table.assign(b=table.b * unit))] == ["scale"]
    assert found(table.assign(d=(table.a - table.c) * unit))[0] == ("dependent", [0, 2, 4])


def test_an_offset_is_not_collinearity(table):
    X = table.assign(a=table.a + 1.7e9, b=table.b + 1.7e9)
    assert [kind for kind, _ in found(X)] == ["offset", "scale"]
    assert found(X)[0][1] == [0, 1]


def test_diagnose_reports_one_finding_per_dependency(table):
    X = table.assign(d=table.a + table.b, e=2 * table.c)
    assert sorted(found(X)) == [("dependent", [0, 1, 4]), ("dependent", [2, 5])]
    assert diagnose(X).rank == 4
    [text] = [finding.text for finding in diagnose(X).findings if finding.columns == [2, 5]]
    assert [name for name in X if repr(name) in text] == ["c", "e"]


def test_a_singular_square_table():
    assert found([[1, 2, 0], [2, 4, 1], [-3, -6, 5]])[0] == ("dependent", [0, 1])


def test_diagnose_reports_one_hot_columns_as_dependent_without_intercept():
    report = diagnose(pd.get_dummies(list("xyzxyz")))
    assert report.rank == 3
    assert report.findings[0][:2] == ("dependent", [0, 1, 2])
    assert_contains(report.findings[0].text, "'x'", "'y'", "'z'")


def test_diagnose_reports_variance_inflation_of_near_duplicates(table):
    X = table.assign(d=table.b + 0.01 * np.random.default_rng(1).standard_normal(50))
    assert found(X) == [("collinear", [1, 4])]
    inflation = np.linalg.inv(X.drop(columns="one").corr()).diagonal().max()
    assert_contains(repr(diagnose(X)), f"{inflation**0.5:.3g}", "'b'", "'d'")


def test_an_exact_relation_is_not_reported_again_as_a_near_one():
    sales = pd.read_csv(AMES_TABLE)[["Year built", "Year sold", "Age", "Lot (sq ft)"]]
    assert found(sales)[0] == ("dependent", [0, 1, 2])
    assert "collinear" not in dict(found(sales))
    noise = np.random.default_rng(0).standard_normal(len(sales))
    assert ("collinear", [3, 4]) in found(sales.assign(survey=sales["Lot (sq ft)"] + noise))


def test_diagnose_truncates_report_with_many_findings():
    rng = np.random.default_rng(0)
    assert found(rng.standard_normal((20, 300))) == [("wide", list(range(300)))]
    report = diagnose(np.tile(rng.standard_normal((50, 12)), 2))
    assert len(report.findings) == 12
    assert sum(finding.text in repr(report) for finding in report.findings) == 8
    assert_contains(repr(report).splitlines()[-1], ".findings", 4)
