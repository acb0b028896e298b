import errno
import os
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge

from course_lib import select_columns
from course_lib.datasets.preparation import Recipe
from course_lib.demos import own_data
from course_lib.demos.own_data import TableWorkbench, as_typed, upload_button
from course_lib.demos.upload import MEMORY, Upload
from course_lib.textbook.validation import forward_selection, split_rows
from course_runtime.figures.number_format import understand

pytestmark = pytest.mark.filterwarnings("error")
TARGET = "<b>价格</b> $x_1$"


@pytest.fixture
def table():
    values = np.random.default_rng(1).normal(size=(50, 4)) @ np.triu(np.ones((4, 4)))
    return pd.DataFrame(values + 9, columns=["a", "b", "c", TARGET])


def listed(demo):
    return [label.text for label in demo.listed if label.text]


@pytest.mark.parametrize("target", [TARGET, "b"])
def test_the_workbench_shows_scikit_learns_errors_and_coefficients(table, target):
    table.loc[::7, "b"] = np.nan
    demo = TableWorkbench(table, TARGET, lam=5.0, predicted=target)
    train, validation, _ = split_rows(50)
    filled = Recipe(table.iloc[train]).apply(table)
    train, validation = (rows[table[target].notna().iloc[rows]] for rows in (train, validation))
    std = filled.iloc[train].std(ddof=0)
    Z = (filled - filled.iloc[train].mean()) / std
    for k in (1, 2, 3):
        demo.set(k=k)
        X, y = Z[listed(demo)].to_numpy(), Z[target].to_numpy()
        peer = Ridge(5).fit(X[train], y[train])
        errors = peer.predict(X) - y
        for curve, rows in [(demo.training, train), (demo.held_out, validation)]:
            assert curve.y[k] == pytest.approx(np.sqrt(np.mean(errors[rows] ** 2)))
        assert demo.bars.x[1::3] == pytest.approx(peer.coef_)
        numbers = [understand(label.text.removesuffix("×")) for label in demo.numbers[:k]]
        assert numbers == pytest.approx(list(peer.coef_ * std[target] / std[listed(demo)]), 0.005)


@pytest.mark.parametrize("shape", [(200, 12), (20, 60)])
def test_the_workbench_picks_as_the_chapters_do(shape):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=shape) @ rng.normal(size=shape[1:] * 2)).add_prefix("x")
    rows = table.iloc[split_rows(len(table))[0]].to_numpy()
    y, Z = np.split((rows - rows.mean(axis=0)) / rows.std(axis=0), [1], axis=1)
    demo = TableWorkbench(table, "x0", k=8)
    assert listed(demo) == [f"x{j + 1}" for j in forward_selection(Z, y[:, 0], 8)]
    demo.set(aim="rebuild the table")
    greedy = select_columns(Z, 8, start="greedy", max_swaps=0).columns
    assert listed(demo) == [f"x{j + 1}" for j in greedy]


def test_the_workbench_shows_names_as_typed(table):
    demo = TableWorkbench(table.rename(columns={"a": "a" * 80 + "z"}), TARGET)
    assert TARGET in demo.text and demo.view.inputs["predicted"].label == TARGET
    assert "a" * 17 + "…" + "a" * 15 + "z" in listed(demo)
    demo.set(predicted="c")
    demo.png()  # warns of any missing glyph
    assert "&lt;b&gt;价格&lt;/b&gt; $x_1$" in demo.picture()["marks"][1]
    assert b"pandas" not in pickle.dumps(demo)


def test_dragging_sets_k_which_ends_at_the_rank(table):
    demo = TableWorkbench(table.assign(twice=2 * table["a"]), TARGET)
    for x, k in [(1.2, 1), (4, 3)]:
        demo.set(**demo.move_k(x, 0.5, 0))
        assert demo.values["k"] == demo.marker.x[0] == len(listed(demo)) == k
    assert demo.ranges["k"].high == 3


def test_the_workbench_never_looks_at_the_test_rows(table):
    before = TableWorkbench(table, TARGET)
    table.iloc[split_rows(50)[2]] = 1e6
    assert TableWorkbench(table, TARGET).picture() == before.picture()


def test_workbench_with_sparse_target_names_it_and_lists_no_columns(table):
    table["sparse"] = np.nan
    table.loc[split_rows(50)[0][:2], "sparse"] = [1.5, 2.5]
    demo = TableWorkbench(table, TARGET, predicted="sparse")
    assert "sparse" in demo.text and listed(demo) == []


def test_an_upload_outlives_a_restart_until_it_is_forgotten(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    upload_button().keep("价格.csv", b"x")
    upload = Upload(tmp_path)
    assert (upload.name, upload.content) == ("价格.csv", b"x") and "价格.csv" in upload.status
    assert upload.instead_of("other.csv") == tmp_path / "价格.csv"
    assert "价格.csv" in capsys.readouterr().out
    upload.receive({"forget": True})
    upload = Upload(tmp_path)
    assert (upload.name, upload.content, upload.instead_of("other.csv")) == ("", b"", "other.csv")
    assert [file.name for file in tmp_path.iterdir()] == ["价格.csv"]


def test_instead_of_names_deleted_upload_and_returns_path(tmp_path, capsys):
    Upload(tmp_path).keep("a.csv", b"x")
    (tmp_path / "a.csv").unlink()
    assert Upload(tmp_path).instead_of("b.csv") == "b.csv"
    assert "a.csv" in capsys.readouterr().out


@pytest.mark.parametrize(
    "name, saved",
    [
        ("My table (2).XLSX", "My_table_2.xlsx"),
        ("../up.csv", "up.csv"),
        (r"C:\data\con.csv", "con_table.csv"),
        ("<img>.csv", "img.csv"),
        ("numpy.py", "numpy_py.txt"),
        (MEMORY, "uploaded_table.txt"),
        ("..", "table.txt"),
        ("价" * 300 + ".csv", "价" * 50 + ".csv"),
    ],
)
def test_an_upload_gets_a_safe_name(tmp_path, name, saved):
    Upload(tmp_path).keep(name, b"x")
    assert {file.name for file in tmp_path.iterdir()} == {saved, MEMORY}


def test_an_upload_never_overwrites_a_different_file(tmp_path):
    upload = Upload(tmp_path)
    (tmp_path / "a.csv").write_bytes(b"mine")
    (tmp_path / "a_2.csv").mkdir()
    for content, saved in [(b"new", "a_3.csv"), (b"new", "a_3.csv"), (b"mine", "a.csv")]:
        upload.keep("a.csv", content)
        assert (upload.name, upload.content) == (saved, content)


def test_failed_upload_reports_cause_and_writes_nothing(tmp_path):
    upload, piece = Upload(tmp_path), {"transfer": "t", "name": "a.csv", "size": 3, "start": 0}
    upload.receive(piece, b"x")
    statuses = [upload.status]
    upload.receive(piece | {"start": 2}, b"z")
    statuses.append(upload.status)
    upload.receive(piece | {"size": 0})
    statuses.append(upload.status)
    assert "a.csv" in upload.status and not any(tmp_path.iterdir())
    tmp_path.rmdir()
    upload.receive(piece, b"xyz")
    assert os.strerror(errno.ENOENT) in upload.status
    assert len({*statuses, upload.status}) == 4


def test_the_upload_button_has_text_for_readers_with_no_kernel(tmp_path):
    upload = Upload(tmp_path)
    data, metadata = upload._repr_mimebundle_()
    assert data["text/plain"] not in ("", repr(upload)) and metadata["has_still"] is True
    assert "application/vnd.jupyter.widget-view+json" in data


def test_plotted_names_are_never_formulas_or_empty_boxes(monkeypatch):
    names = [r"$\oops_$ <é>", "面积"]
    axes = Figure().subplots()
    axes.set_yticks([0, 1], **as_typed(names))
    axes.figure.draw_without_rendering()  # warns of any missing glyph
    monkeypatch.setattr(own_data, "_CJK_FONTS", ())
    kept, substitute = as_typed(names)["labels"]
    assert kept == names[0] and substitute.isascii() and "2" in substitute
