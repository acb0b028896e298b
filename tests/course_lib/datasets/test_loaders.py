import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from course_lib import datasets
from tests.message_data import assert_raises_with


def test_ames_gives_the_fit_and_condition_numbers_that_the_chapters_quote():
    sales = datasets.ames()
    assert sales.names == ("area", "age")
    assert sales.X.shape == (2930, 3)
    assert np.linalg.lstsq(sales.X, sales.y)[0] == pytest.approx([76514, 95.92, -1085.8], rel=1e-4)
    assert np.linalg.cond(sales.X) ** 2 == pytest.approx(3.4e7, rel=0.02)
    assert np.linalg.cond(np.corrcoef(sales.features.T)) == pytest.approx(1.64, abs=0.005)


def test_ames_columns_come_in_the_order_asked_for():
    sold, age, built = datasets.ames("year_sold", "age", "year_built").features.T
    assert np.array_equal(age, sold - built)
    assert set(sold) == {2006, 2007, 2008, 2009, 2010}
    assert datasets.ames(*datasets.ames_columns()).features.shape == (2930, 15)


def test_loaders_reject_unknown_name_and_list_choices():
    with assert_raises_with(ValueError, "'size'", *datasets.ames_columns()):
        datasets.ames("size")
    with assert_raises_with(ValueError, "'salt'", "'fat'", "'water'", "'protein'"):
        datasets.meat_spectra("salt")


def test_the_ames_table_is_the_same_sales_with_their_missing_values():
    table = pd.read_csv(datasets.AMES_TABLE)
    assert np.array_equal(table["Price ($)"], datasets.ames().y)
    gaps = table.isna().sum()
    assert gaps[gaps > 0].to_dict() == {"Garage finish": 159, "Frontage (ft)": 490}


def test_glucose_spectra_end_in_28_constant_columns():
    features = datasets.glucose_spectra().features
    assert features.shape == (21, 1047)
    assert np.flatnonzero(np.ptp(features, axis=0) == 0).tolist() == list(range(1019, 1047))


def test_meat_spectra_are_collinear_and_ship_with_their_permission_note():
    meats = datasets.meat_spectra()
    assert np.linalg.cond(meats.features) == pytest.approx(1.6e7, rel=0.05)
    assert len(np.unique(meats.features, axis=0)) == 215 - 22
    assert (meats.y[0], datasets.meat_spectra("water").y[0]) == (22.5, 60.5)
    note = datasets.AMES_TABLE.with_name("tecator-permission.txt").read_text()
    assert "permission note is attached" in note  # Tecator's license text, which must stay verbatim


def test_ozone_maps_run_south_to_north_and_west_to_east():
    ozone = datasets.ozone()
    assert ozone.readings.shape == (72, 576)
    assert ozone.readings[0].reshape(24, 24)[1, :4].tolist() == [258, 258, 258, 254]
    assert ozone.latitudes[[0, -1]].tolist() == [-21.2, 36.2]
    assert ozone.longitudes[[0, -1]].tolist() == [-113.8, -56.2]
    assert ozone.months[[0, -1]].astype(str).tolist() == ["1995-01", "2000-12"]


def test_speeches_line_up_with_their_years_presidents_and_terms():
    speeches = datasets.speeches()
    assert speeches.counts.shape == (237, 1500)
    assert np.all(np.diff(speeches.years) >= 0)
    assert speeches.presidents[0] == "George Washington"
    assert speeches.years[speeches.counts[:, speeches.terms.index("soviet")] > 0].min() > 1917
    assert not {"the", "applause", "don"} & set(speeches.terms)


@pytest.mark.parametrize(
    "name",
    ["ames", "glucose_spectra", "meat_spectra", "breast_cancer", "digits", "ozone", "speeches"],
)
def test_each_call_gets_its_own_arrays(name):
    first, second = (vars(getattr(datasets, name)()) for _ in range(2))
    for field, values in first.items():
        if not isinstance(values, tuple):
            assert not np.shares_memory(values, second[field])


def test_loading_the_bundled_data_needs_neither_pandas_nor_scikit_learn():
    program = "import sys, course_lib.datasets as d; d.ames(); d.speeches(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in loaded
    assert not {"pandas", "sklearn", "matplotlib"} & set(loaded)
