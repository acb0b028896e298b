import io
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import read_table
from course_lib.datasets import AMES_TABLE, readers
from tests.message_data import assert_contains, assert_raises_with, get_error_message

CLEAN = pd.DataFrame(
    {
        "town": ["São Paulo", "Ames, IA", "北京", "Zürich", "Ames"],
        "面积 <m²>": [120.5, 80.25, np.nan, 1250.75, 95.0],
        "pièces_2": [3, 2, 5, 4, 3],
        "$price$": [250000, 180500, 1420000, -320, 999],
    }
)


def csv(**options):
    return CLEAN.to_csv(index=False, **{"lineterminator": "\n", **options})


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def read(content, **options):
    return read_table(content.encode() if isinstance(content, str) else content, **options)


def assert_notes(table, expected_notes):
    """Assert that `table` has one note per entry of `expected_notes`, containing its values."""
    notes = table.attrs["notes"]
    assert len(notes) == len(expected_notes), notes
    for note, expected_data in zip(notes, expected_notes):
        assert_contains(note, *expected_data)


CELLS = [list(CLEAN), *CLEAN.astype(object).where(CLEAN.notna(), None).to_numpy().tolist()]
# The file content, and the values that each of its notes must contain.
SAME_TABLE = {
    "clean": (csv(), []),
    "tabs": (csv(sep="\t"), []),
    "bars": (csv(sep="|"), []),
    "spaces": (csv(sep=" ", na_rep="?"), []),
    "aligned": ("  " + csv(sep="|", na_rep="NA", quoting=1).replace("|", " \t  "), []),
    "byte-order mark": ("\ufeff" + csv(), []),
    "windows": (csv(lineterminator="\r\n"), []),
    "old mac": (csv(lineterminator="\r"), []),
    "all quoted": (csv(quoting=1), []),
    "padded cells": (csv(sep="|", na_rep="n/a").replace("|", " ; "), []),
    "split accents": (csv().replace("è", "e\u0300").replace("ü", "u\u0308"), []),
    "typeset minus": (csv().replace("-320", "−320").replace("999", "９９９"), []),
    "accountant's minus": (csv().replace("-320", "(320)"), []),
    "decimal commas": (csv(sep=";", decimal=","), [[]]),
    "thousands": (
        csv(sep=";", decimal=",").replace("250000", "250.000"),
        [[], [2, "'250.000'", 250000]],
    ),
    "thin spaces": (csv(sep=";", decimal=",").replace("1250,", "1\u202f250,"), [[]]),
    "title": ("Sales, by town\n\n" + csv(), [[1, "'Sales, by town'"]]),
    "padded title": ("Sales,,,\nYear,2024,,\n,,,\n" + csv(), [["1, 2"]]),
    "wordy title": ("Sales in five big towns\n" + csv(sep=" ", na_rep="?"), [[1]]),
    "comments": ("# a\n# b c\n" * 9 + csv(), [[1, 5, 13]]),
    "declared separator": ("sep=:\n" + csv(sep=":"), [[1]]),
    "empty rows": (csv().replace("\n北", "\n\n,,,\n  \n北"), [["4, 5, 6"]]),
    "spare separators": (csv().replace("\n", ",\n").replace("$,", "$"), [[1]]),
    "spreadsheet error": (csv(na_rep="#DIV/0!"), [["'#DIV/0!'", "'面积 <m²>'"]]),
    "other spelling of null": (csv(na_rep="Null"), [["'Null'", "'面积 <m²>'"]]),
    "comments among the rows": (csv().replace("\n北", "\n# 1,2,3,4\n#see\n北"), [["4, 5"]]),
    "comment with an open quote": ('# Lee, "Towns\n# of the world"\n' + csv(), [["1, 2"]]),
    "code fence": (f"```csv\n{csv()}```\n", [[1], [8]]),
    "xlsx with a sheet of remarks": (workbook(about=[["By Lee"]], data=CELLS), [["'data'"]]),
    "xlsx with a typed gap": (workbook(data=[[c or "?" for c in row] for row in CELLS]), []),
    "xlsx": (workbook(data=CELLS), []),
    "xlsx with a title": (
        workbook(data=[["Sales"], [], *([None, *row] for row in CELLS)], unused=[]),
        [[1, "'Sales'"], [1]],
    ),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_read_table_parses_format_variant_and_prints_notes(form, capsys):
    content, expected_notes = SAME_TABLE[form]
    table = read(content)
    pd.testing.assert_frame_equal(table, CLEAN)
    assert capsys.readouterr().out.splitlines() == table.attrs["notes"]
    assert_notes(table, expected_notes)


LONG = "x;y\n" + "1;2\n" * 300
# The file content, the values in its error, the option that resolves it, and the last column.
AMBIGUOUS = [
    ('x,y\n1,"1,234"\n2,"5,678"', [2, "'1,234'", "decimal="], {"decimal": "."}, [1234, 5678]),
    ("x;y\n1;1,234\n2;5,678", [2, "'1,234'", "decimal="], {"decimal": ","}, [1.234, 5.678]),
    ("x;y\n1;1.234\n2;5.678", [2, "'1.234'", "decimal="], {"decimal": ","}, [1234, 5678]),
    (LONG + "1;2.500", [302, "'2.500'", "decimal="], {"decimal": "."}, [2] * 300 + [2.5]),
    ("x;y\n1;1,5\n2;2.5", [3, "'2.5'", 2, "'1,5'"], {"text": "y"}, ["1,5", "2.5"]),
    ("land,2019,2020\nA,5,3\nB,2,1", ["header=1"], {"header": 1}, [3, 1]),
    ("1,2,3\n7,5,6\n4,9,2", ["header=False"], {"header": False}, [3, 6, 2]),
    ("oops,5,3\n7,5,6\n4,9,2", ["header=1", "header=False"], {"header": 1}, [6, 2]),
    ("x,y\nm,kg\n1,2\n4,3", ["header=2", "skip=[2]"], {"skip": [2]}, [2, 3]),
    ("x,y\n1,2\n2,<5\n3,4\n4,1", ["'y'", 3, "missing=['<5']"], {"missing": "<5"}, [2, None, 4, 1]),
    ("x,y\n1,2 kg\n2,5 g\n3,4 kg", ["kg", "'5 g'", "skip=[3]"], {"skip": 3}, [2, 4]),
    ("x,y\n1,2\n\n2\n3,4", [4, 1, "pad_rows=True"], {"pad_rows": True}, [2, None, 4]),
    ("x,y\n1,2\n2,5,5\n3,4", ["skip=[3]", 2], {"skip": [3]}, [2, 4]),
    (LONG + "1\n1;2", ["skip=[302]", "pad_rows"], {"skip": [302]}, [2] * 301),
    (LONG + '"1;1"\n1;2', ["skip=[302]", "pad_rows"], {"skip": [302]}, [2] * 301),
    (LONG + "1;\n\n1\n\n", ["skip=[304]", "pad_rows"], {"skip": [304]}, [2] * 300 + [None]),
    (LONG.replace(";", "  ") + "1\n1 ?", ["skip=[302]"], {"skip": [302]}, [2] * 300 + [None]),
    ("x,y\n1,2\n2,oops\n3,4", [3, "missing=['oops']"], {"missing": "oops"}, [2, None, 4]),
    ("x,y\n1,2\n2,A7\n3,4", [3, "'A7'", "text=['y']"], {"text": "y"}, ["2", "A7", "4"]),
    ("y\n2\nabout 5\nabout 6\n4\n1", ["'about 5'"], {"skip": [3, 4]}, [2, 4, 1]),
    ("y\n2\n120k\n90k\n4\n1", ["'120k'"], {"skip": [3, 4]}, [2, 4, 1]),
    ("y\n2\nlost\nrefused\n4\n1", ["['lost', 'refused']"], {"skip": [3, 4]}, [2, 4, 1]),
    (
        "x;y\n" + "1;2\n" * 6000 + "6000;12000",
        ["skip=[6002]", "keep_totals"],
        {"skip": 6002},
        [2] * 6000,
    ),
    ('"a\nb"\n' + LONG + "1", ["skip=[303]", "pad_rows"], {"skip": [303]}, [2] * 300),
    (LONG + "1;2;3", ["skip=[302]", 3], {"skip": [302]}, [2] * 300),
    ("y\n1,5\n2,25", [2, "sep="], {"sep": ";"}, [1.5, 2.25]),
    ("x,y\n1,2\n2,5\nTotal,7", ["'Total'", "skip=[4]"], {"skip": [4]}, [2, 5]),
    ("x,y\nBP,2\nEni,5\nTotal,9", ["keep_totals=True"], {"keep_totals": True}, [2, 5, 9]),
    ("x,y\n1,2\n2,5\n3,1\n4,4\n,12", [12, "'y'", "skip=[6]"], {"skip": [6]}, [2, 5, 1, 4]),
    ("面积,价格\n1,2".encode("gbk"), [1, "'gb18030'"], {"encoding": "gb18030"}, [2]),
    ("x,y\n1,é".encode("cp1252"), [2, "'cp1252'"], {"encoding": "cp1252"}, ["é"]),
    ("x\ty\n1\t2".encode("utf-16"), ["'utf-16'"], {"encoding": "utf-16"}, [2]),
    ("x\ty\n1\t2".encode("utf-16-le"), ["NUL", "encoding="], {"encoding": "utf-16-le"}, [2]),
    (workbook(a=[["x"], [1]], b=[["y"], [2]]), ["['a', 'b']", "sheet="], {"sheet": "b"}, [2]),
    (
        workbook(a=[["x"], ["1,234"], [1.234]]),
        ["'1,234'", "decimal="],
        {"decimal": ","},
        [1.234, 1.234],
    ),
]


@pytest.mark.parametrize("content, expected_data, option, last", AMBIGUOUS, ids=lambda _: "")
def test_read_table_rejects_ambiguous_file_until_option_is_given(
    content, expected_data, option, last
):
    with assert_raises_with(ValueError, *expected_data):
        read(content)
    column = read(content, **option).iloc[:, -1]
    assert [None if pd.isna(cell) else cell for cell in column] == last


@pytest.mark.parametrize(
    "content, expected, expected_notes",
    [
        ("5,3\n1,4", {"column 1": [5, 1], "column 2": [3, 4]}, [["header=1"]]),
        ("a,3\nb,4", {"column 1": ["a", "b"], "column 2": [3, 4]}, [["header=1"]]),
        ("1,5 2\n3,25 4", {"column 1": [1.5, 3.25], "column 2": [2, 4]}, [["header=1"], []]),
        ("a,b\nc,d", {"a": ["c"], "b": ["d"]}, [[1, "header=False"]]),
        ("id,2019,2020\n1,7,3", {"id": [1], "2019": [7], "2020": [3]}, [[1, "header=False"]]),
        ("5km time,10km time\n21,44", {"5km time": [21], "10km time": [44]}, []),
        ("#x y\n1.5 2\n0.5 7", {"x": [1.5, 0.5], "y": [2, 7]}, [["'#x'"]]),
        ("Sale price\n3\n4", {"Sale price": [3, 4]}, []),
        (
            ",x,x\n0,1,2",
            {"column 1": [0], "x": [1], "x (2)": [2]},
            [["'column 1'"], [3, "'x'", "'x (2)'"]],
        ),
        ("x,x,x (2)\n0,1,2", {"x": [0], "x (3)": [1], "x (2)": [2]}, [[2, "'x (3)'"]]),
        ('"x"\t"y"\n"a"\t1\t2', {"column 1": ["a"], "x": [1], "y": [2]}, [[], ["'column 1'"]]),
        (
            'x,y\n"$1,200.50",5%\n-$3,7%',
            {"x": [1200.5, -3], "y": [5, 7]},
            [["'x'", "'$'"], ["'y'", "'%'"]],
        ),
        ("x\ty\n1.234\t2", {"x": [1.234], "y": [2]}, [["decimal=','"]]),
        ("x,y\n1,a\n2,7\n3,b", {"x": [1, 2, 3], "y": ["a", "7", "b"]}, [["'y'", "'7'", "'a'"]]),
        ("x,y\n1,2-Jan\n2,3-Jan", {"x": [1, 2], "y": ["2-Jan", "3-Jan"]}, []),
        ("x,y\n1,None\n2,Brick", {"x": [1, 2], "y": ["None", "Brick"]}, []),
        ("x,y\n1,TRUE\n2,false", {"x": [1, 2], "y": [True, False]}, []),
        ('x,y\n1,"a\n2,b"', {"x": [1], "y": ["a\n2,b"]}, [["'y'"]]),
        (
            workbook(a=[["day", "x"], [datetime(2024, 1, 31), 1.234], [datetime(2024, 2, 1), "5"]]),
            {"day": ["2024-01-31", "2024-02-01"], "x": [1.234, 5]},
            [],
        ),
    ],
    ids=lambda _: "",
)
def test_read_table_infers_layout_and_records_notes(content, expected, expected_notes):
    table = read(content)
    assert table.to_dict("list") == expected
    assert_notes(table, expected_notes)


@pytest.mark.parametrize(
    "codes",
    [
        ["B/2 4410", "0417", "5520", "RS 17", "3391", "7000"],
        ["b/2 4410", "417", "5520", "rs 17", "3391", "7000"],
        ["12A", "7", "14B", "9", "30"],
        [*map(str, range(100, 5000)), "C105", "C377"],
        ["V45.81", "E88.1", "V10.3", "E93.2", "V58.6", "V15.8", *["250.01", "401.9"] * 5],
    ],
    ids=lambda codes: codes[0],
)
def test_read_table_keeps_code_column_as_text_with_note(codes):
    table = read("code,fare\n" + "".join(f"{code},7.5\n" for code in codes))
    assert table["code"].tolist() == codes
    assert_notes(table, [["'code'"]])


def test_codes_far_down_a_long_file_keep_the_leading_zeros_above_them(tmp_path):
    (tmp_path / "long.csv").write_text("code,x\n" + "007,1\n" * 1_000_000 + "A1,2\nB2,3\n")
    assert read_table(tmp_path / "long.csv")["code"].unique().tolist() == ["007", "A1", "B2"]


@pytest.mark.parametrize("gap", ["   ", " ", "\t\t", " \t"])
@pytest.mark.parametrize("header", [[], [["mass", "power", "year", "name"]]])
def test_spaces_and_tabs_may_be_mixed(gap, header):
    rows = [["9.5", "61.0", "81", '"red fox"'], ["12.", "?", "79", '"elk, 2"']] * 2
    table = read("".join(f"{gap.join(row[:3])}\t{row[3]}\n" for row in header + rows))
    assert (
        table.fillna(0).to_numpy().tolist() == [[9.5, 61, 81, "red fox"], [12, 0, 79, "elk, 2"]] * 2
    )


def test_spaces_inside_tab_separated_cells_are_kept():
    table = read("Ann Lee\tRoom 12\t1 234\nBo Chen\tRoom 7\t5 678\n")
    assert table.iloc[1].tolist() == ["Bo Chen", "Room 7", 5678]
    assert read("place\tn\n51.5 -0.12\t1\n48.9 2.35\t4")["place"][1] == "48.9 2.35"


@pytest.mark.parametrize("delimiter", [" ", ",", ", ", ";", "\t", "|"])
@pytest.mark.parametrize("between", [None, " ", ", "])
@pytest.mark.parametrize("above, comments", [("", "# "), ("Three short runs\n", "# ")])
def test_the_names_that_savetxt_writes(delimiter, between, above, comments):
    values, file = np.array([[1, 2, 3], [0.5, -7, 2], [8, 1, 0.25]]), io.BytesIO()
    header = above + (between or delimiter).join(["area", "age", "price"])
    np.savetxt(file, values, delimiter=delimiter, header=header, footer="end", comments=comments)
    for options in ({}, {"header": header.count("\n") + 1}):
        table = read(file.getvalue(), **options)
        assert list(table) == ["area", "age", "price"]
        assert table.to_numpy() == pytest.approx(values)


@pytest.mark.parametrize(
    "top, names",
    [
        ("# measured in Ames", None),
        ("# Source: the survey", None),
        ("# run number 7", None),
        ("# two words", None),
        ("#a comment of five words\n#x y z", ["#x", "y", "z"]),
        ("# three short runs\nx y z", ["x", "y", "z"]),
        ("# x y z\n# -- -- --", ["x", "y", "z"]),
    ],
)
def test_read_table_skips_prose_comment_instead_of_using_it_as_header(top, names):
    table = read(f"{top}\n5 3 9\n1 4 2\n")
    assert list(table) == (names or ["column 1", "column 2", "column 3"])
    assert len(table) == 2
    skipped_lines = [line.lstrip("# ") for line in top.splitlines()]
    assert any(line in table.attrs["notes"][0] for line in skipped_lines)


@pytest.mark.parametrize("name, cell", [("#", "#FF0000"), ("# of rooms", "#1a"), ("x", '"# 1"')])
def test_a_cell_may_begin_with_a_hash(name, cell):
    table = read(f"{name},y\n{cell},5\n{cell},2\n")
    assert table.to_dict("list") == {name: [cell.strip('"')] * 2, "y": [5, 2]}


@pytest.mark.parametrize(
    "spelling",
    ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%Y", "%B %d, %Y", "%Y年%m月%d日"],
)
def test_read_table_converts_dates_to_iso_format_with_note(spelling):
    days = pd.to_datetime(["2024-05-02", None, "2023-12-31"])
    table = pd.DataFrame({"day": days, "x": [5, 1, 2]})
    spelled = table.assign(day=table["day"].dt.strftime(spelling))
    found = read(spelled.to_csv(index=False).replace("May", "MAY"))
    pd.testing.assert_frame_equal(found, read(table.to_csv(index=False)))
    assert_notes(found, [["'day'"]])


def test_read_table_keeps_ambiguous_dates_as_text_and_names_day_first():
    content = "day,x\n01/02/2024,5\n03/04/2024,2"
    assert read(content)["day"][0] == "01/02/2024"
    assert_notes(read(content), [["'day'", "day_first="]])
    assert read(content, day_first=True)["day"][0] == "2024-02-01"
    assert read(content, day_first=False)["day"][0] == "2024-01-02"
    assert read(content, day_first=True, text="day")["day"][0] == "01/02/2024"
    for day in ("31/01/24", "31/01/2024 09:05", "31/02/2024", "1.2.3"):
        assert read(f"day,x\n{day},5")["day"][0] == day


def test_text_columns_stay_as_typed_and_codes_can_mean_missing():
    table = read("zip,land,x\n00123,NA,-999.0\n04567,FR,2.5", text=["zip", "land"], missing=[-999])
    assert table.fillna(0).to_dict("list") == {
        "zip": ["00123", "04567"],
        "land": ["NA", "FR"],
        "x": [0, 2.5],
    }


def test_gaps_among_text_in_a_workbook():
    table = read(workbook(a=[["x", "y"], ["NA", "$5"], ["a", "?"], ["b", "$2"]]))
    assert table.isna().to_dict("list") == {"x": [True, False, False], "y": [False, True, False]}


def test_read_table_matches_pandas_for_path_and_bytes_and_honors_quiet(capsys):
    expected = pd.read_csv(AMES_TABLE)
    for source in (AMES_TABLE, str(AMES_TABLE), memoryview(AMES_TABLE.read_bytes())):
        pd.testing.assert_frame_equal(read_table(source), expected)
    assert_notes(read("5,3\n1,4", quiet=True), [["header=1"]])
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "content, options, expected_data",
    [
        ("", {"name": "mine.csv"}, ["mine.csv"]),
        ("面积，价格\n1，2\n3，5", {}, ["'，'"]),
        ("x,y\n", {}, ["'x, y'"]),
        ('x y\n1 2\n1 2\n# a "b\n3 4\n# c" d\n5 6', {}, ["skip=[4]"]),
        ("x\n1", {"name": "old.XLS"}, ["old.XLS", "xlsx", "CSV"]),
        (b"PK\x03\x04 and no more", {}, ["xlsx"]),
        (workbook(a=[[1]]), {"sheet": "b"}, ["'b'", "'a'"]),
        ("x\n1", {"header": 0}, ["header=0", 1]),
        ("x\n1", {"skip": [0]}, ["skip", "[0]", 1]),
        ("x\n1", {"sep": r"\s+"}, ["sep", repr(r"\s+")]),
        ("x\n1", {"decimal": ";"}, ["decimal", "';'"]),
        ("x\n1", {"text": ["y"]}, ["text=", "'y'", "'x'"]),
        ("x\n1", {"encoding": "morse"}, ["encoding='morse'"]),
        ("1," * 60_000, {}, [50_000]),
    ],
    ids=lambda _: "",
)
def test_read_table_rejects_invalid_input_and_names_the_value(content, options, expected_data):
    with assert_raises_with(ValueError, *expected_data):
        read(content, **options)


def test_read_table_gives_distinct_message_per_cause():
    contents = ["", "x,y\n", "x,y\n?,NA", 'x,y\n1,2\n3,"4\n5,6', b"PK\x03\x04"]
    messages = {get_error_message(ValueError, read, content) for content in contents}
    assert len(messages) == len(contents)


def test_read_table_error_gives_absolute_path_of_missing_file_or_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    missing_message = get_error_message(FileNotFoundError, read_table, "typo.csv")
    (tmp_path / "typo.csv").mkdir()
    directory_message = get_error_message(FileNotFoundError, read_table, "typo.csv")
    assert missing_message != directory_message
    for message in (missing_message, directory_message):
        assert str(tmp_path / "typo.csv") in message


def test_read_table_rejects_oversized_file_sheet_or_archive(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(readers.MAX_BYTES + 1)
    with assert_raises_with(ValueError, "big.csv", "100 MB"):
        read_table(tmp_path / "big.csv")

    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD9000"] = 1
    book.save(tmp_path / "sparse.xlsx")
    with assert_raises_with(ValueError, 9000, 16_384):
        read_table(tmp_path / "sparse.xlsx")

    monkeypatch.setattr(readers, "MAX_BYTES", 10**6)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2 * 10**6))
    with assert_raises_with(ValueError, "1 MB"):
        read_table(packed.getvalue())


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    values=st.lists(st.tuples(*[st.floats(-1e9, 1e9, allow_subnormal=False)] * 2), min_size=1),
    sep=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    title=st.sampled_from(["", "Results\n", "Results, as measured in the lab\n\n"]),
)
def test_numbers_survive_any_separator_and_decimal_mark(values, sep, decimal, title):
    table = pd.DataFrame([(0.5, 0.25), (3, 1), (2, 5), *values], columns=["x", "y"])
    text = title + table.to_csv(index=False, sep=sep, decimal=decimal)
    found = read(text, keep_totals=True)
    assert list(found) == ["x", "y"]
    assert found.to_numpy() == pytest.approx(table.to_numpy(), rel=1e-12, abs=0)
