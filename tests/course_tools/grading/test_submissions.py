import unicodedata
import zipfile
from types import SimpleNamespace

import pytest

from course_tools.exceptions import CourseError, Ungradable
from course_tools.grading import archives
from course_tools.grading.submissions import (
    Identity,
    Submission,
    from_platform,
    plain_names,
    sort_out,
)


@pytest.fixture
def read(tmp_path, zipped):
    """The submissions in a zip, each with who it is from, and the names of the other files."""

    def read(members):
        path = tmp_path / "class.zip"
        path.write_bytes(members if isinstance(members, bytes) else zipped(members))
        return identify(path)

    return read


def identify(source):
    submissions, ignored = sort_out(archives.list_files(source))
    known = [from_platform(s.file.path, s.is_canvas) for s in submissions]
    names = iter(plain_names([s.file.path for s, who in zip(submissions, known) if not who]))
    found = [
        SimpleNamespace(**vars(s), **vars(who or Identity(next(names))))
        for s, who in zip(submissions, known)
    ]
    return sorted(found, key=lambda s: s.student), ignored


def status(submission):
    with pytest.raises(Ungradable) as refusal:
        submission.file.read()
    return refusal.value.status


def test_plain_names_with_litter(read):
    litter = ["__MACOSX/hw/._ada.ipynb", "hw/.DS_Store", "hw/.ipynb_checkpoints/ada-c.ipynb"]
    work = [
        "ada.ipynb",
        "b.o.b.IPYNB",
        "cy_2027_1_loss.ipynb",
        "di.ipynb.txt",
        "x/hw.ipynb",
        "y/hw.ipynb",
    ]
    found, ignored = read([*litter, "hw/notes.pdf", *(f"hw/{name}" for name in work)])
    assert [s.student for s in found] == [
        "ada",
        "b.o.b",
        "cy_2027_1_loss",
        "di",
        "notes",
        "x/hw",
        "y/hw",
    ]
    assert ignored == []


def test_canvas_names(read):
    found, ignored = read(
        [
            "lovelaceada_11_900_01_loss-1.ipynb",
            "lovelaceada_11_901_photo.jpg",
            "o_neilbo_LATE_12_902_1_2_loss.ipynb",
            "LATE_anon_13_903_a b.ipynb",
            "李明_14_904_essay.docx",
            "zed_15_text.html",
        ]
    )
    assert [(s.student, s.id, s.late, s.file.is_work) for s in found] == [
        ("anon_13", "13", True, True),
        ("lovelaceada", "11", False, True),
        ("lovelaceada", "11", False, False),
        ("o_neilbo", "12", True, True),
        ("zed", "15", False, False),
        ("李明", "14", False, False),
    ]
    assert ignored == []


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle_names(read, joint):
    name = unicodedata.normalize("NFD", "Zoé de la_Rue")
    [found], _ = read([f"{name}_77_assignsubmission_file{joint}x_1_2_loss.ipynb"])
    assert (found.student, found.system, found.id) == ("Zoé de la_Rue", "Moodle", "77")


def test_zips_within_the_zip(read, zipped):
    folder = {"c/exercises/01.ipynb": b"mine", "c/solutions/01.ipynb": b"theirs"}
    found, _ = read(
        {
            "ada.zip": zipped(folder),
            "bo.zip": b"damaged",
            "cy.zip": zipped([f"{n}.txt" for n in range(archives.MAX_INNER_FILES + 1)]),
            "section.zip": zipped(["di.ipynb", "ed.ipynb"]),
        }
    )
    assert [s.student for s in found] == ["ada", "bo", "cy", "di", "ed"]
    assert found[0].file.read() == b"mine"
    assert [status(found[1]), status(found[2])] == ["unreadable", "too large"]


def test_a_zip_writes_nothing_whatever_its_paths(read, tmp_path):
    found, _ = read(["../up.ipynb", f"{tmp_path}/absolute.ipynb", "a\\..\\back.ipynb"])
    assert [s.student for s in found] == ["absolute", "back", "up"]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]
    assert not (tmp_path.parent / "up.ipynb").exists()


def test_list_files_rejects_oversized_content_before_extraction(read, monkeypatch):
    monkeypatch.setattr(zipfile.ZipExtFile, "read", None)
    monkeypatch.setattr(archives, "MAX_BYTES", 100)
    assert status(read({"ada.ipynb": bytes(101)})[0][0]) == "too large"
    monkeypatch.setattr(archives, "MAX_UNPACKED", 1000)
    with pytest.raises(CourseError, match="class.zip") as error:
        read({"ada.ipynb": bytes(1001)})
    assert error.value.__context__.status == "too large"


def test_list_files_flags_damaged_member_and_rejects_damaged_zip(read, zipped):
    content = zipped({"ada.ipynb": b"intact"}, zipfile.ZIP_STORED)
    assert status(read(content.replace(b"intact", b"broken"))[0][0]) == "unreadable"
    with pytest.raises(CourseError, match="class.zip") as error:
        read(content[:40])
    assert error.value.__context__.status == "unreadable"


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "ada.ipynb").write_text("{}")
    (tmp_path / "bo.ipynb").symlink_to("ada.ipynb")
    found, _ = identify(tmp_path)
    assert (found[0].file.read(), status(found[1])) == (b"{}", "unreadable")


def test_a_canvas_download_beside_an_emailed_notebook(tmp_path, zipped):
    download = {"ada_11_900_hw.zip": zipped(["01_loss.ipynb", "x.png"]), "bo_12_901_hw.pdf": b""}
    (tmp_path / "submissions.zip").write_bytes(zipped(download))
    (tmp_path / "cy.ipynb").write_text("{}")
    found, _ = identify(tmp_path)
    assert [(s.student, s.id, s.file.is_work) for s in found] == [
        ("ada", "11", True),
        ("bo", "12", False),
        ("cy", "", True),
    ]


def test_a_notebook_that_kept_its_name_is_known_by_its_folder(read):
    names = [
        "u1/01_loss.ipynb",
        "u2/fit-and-choose/exercises/01_loss (1).ipynb",
        "u1/02_gradient_descent.ipynb",
    ]
    assert [s.student for s in read(names)[0]] == ["u1", "u1", "u2"]


def test_names_that_platforms_give_to_groups_and_the_nameless(read):
    found, _ = read(
        [
            "team_1_4711_90001_01_loss.ipynb",
            "LATE_anon_b7QmZ_90003_01_loss.ipynb",
            ". Wirawan_12_assignsubmission_file/01_loss.ipynb",
            "Default group_assignsubmission_file/01_loss.ipynb",
        ]
    )
    assert [(s.student, s.id, s.late) for s in found] == [
        (". Wirawan", "12", False),
        ("Default group", "", False),
        ("anon_b7QmZ", "b7QmZ", True),
        ("team_1", "4711", False),
    ]


def test_a_students_own_module_goes_with_their_notebook_alone(read):
    found, _ = read(["ada_11_900_hw.ipynb", "ada_11_901_tools-2.py", "bo_12_902_hw.ipynb"])
    work = [Submission(s.file, True, s.companions) for s in found if s.file.is_work]
    assert [list(s.companion_files()) for s in work] == [["tools.py"], []]
