import os
import subprocess
import sys

import pytest
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from typer.testing import CliRunner

from course_tools.cli import app
from course_tools.exceptions import CourseError
from course_tools.paths import notebooks, parse_chapter
from course_tools.workspace.start import copy_course, split_arguments


def start(folder):
    return CliRunner().invoke(app, ["start", str(folder), "--copy-only"])


def test_copy_course_keeps_existing_files_and_restores_missing_ones(tmp_path):
    work = tmp_path / "my 课程"
    assert start(work).exit_code == 0
    for folder in ("notebooks", "exercises", "solutions"):
        assert sorted(p.name for p in (work / folder).iterdir()) == [
            p.name for p in notebooks(folder)
        ]
    (work / "exercises/01_loss.ipynb").write_text("my work")
    (work / "notebooks/01_loss.ipynb").unlink()
    assert copy_course(work) == [work / "notebooks/01_loss.ipynb"]
    assert (work / "exercises/01_loss.ipynb").read_text() == "my work"
    assert (work / "notebooks/01_loss.ipynb").exists()


@pytest.mark.parametrize(
    "line",
    [
        "--no-browser DIR --port 8890",
        "DIR --no-browser --port 8890",
        "--no-browser --port 8890 DIR",
    ],
)
def test_the_folder_may_stand_anywhere_among_the_options(line, tmp_path):
    arguments = [str(tmp_path) if word == "DIR" else word for word in line.split()]
    assert split_arguments(arguments) == (tmp_path, ["--no-browser", "--port", "8890"])
    assert CliRunner().invoke(app, ["start", "--copy-only", *arguments]).exit_code == 0
    assert (tmp_path / "exercises" / "01_loss.ipynb").exists()


def test_split_arguments_rejects_two_directories():
    with pytest.raises(CourseError, match=r"'my'.*'course'"):
        split_arguments(["my", "course"])


@pytest.mark.parametrize("options", [[], ["--allow-root"]])
def test_start_configures_jupyterlab_to_allow_root(options, tmp_path, monkeypatch):
    arguments = []
    monkeypatch.setenv("PATH", os.environ["PATH"])  # `open_course` changes it
    monkeypatch.setattr(LabApp, "launch_instance", arguments.extend)
    assert CliRunner().invoke(app, ["start", str(tmp_path), *options]).exit_code == 0
    server = ServerApp()
    server.parse_command_line(arguments)
    assert server.allow_root and server.root_dir == str(tmp_path)


def test_a_plain_jupyter_server_sends_pictures_without_delay(tmp_path):
    program = """
import sys
sys.modules["rfc3987_syntax"] = None  # optional for jsonschema, and slow to import
from jupyter_server.serverapp import ServerApp
server = ServerApp()
server.initialize([], new_httpserver=False)
print(server.web_app.settings["kernel_websocket_connection_class"].__name__)
"""
    settings = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_DATA_DIR": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", program], env=settings, text=True)
    assert said.strip() == "NoDelayConnection"


def test_start_names_the_file_that_blocks_the_directory(tmp_path):
    (tmp_path / "taken").write_text("mine")
    result = start(tmp_path / "taken")
    assert result.exit_code == 1 and str(tmp_path / "taken") in result.output


def test_parse_chapter_accepts_numbers_and_paths_and_rejects_unknown_chapter():
    assert {parse_chapter(text) for text in ["1", "01", "notebooks/01_loss.ipynb"]} == {1}
    with pytest.raises(CourseError, match="'99'"):
        parse_chapter("99")
