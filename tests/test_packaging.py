"""Promises about the package as a whole."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from typer.testing import CliRunner

import course_lib
from course_runtime import module_paths
from course_tools.cli import app
from course_tools.paths import PACKAGES

ROOT = Path(__file__).parents[1]


def nodes(path, kind):
    return [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, kind)]


def test_the_mathematics_loads_no_heavy_package():
    code = "from course_lib import gradient_descent, ridge, select_columns, check, datasets\n"
    code += "import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "IPython", "pandas", "sklearn"} & set(loaded)


@pytest.mark.parametrize("name", course_lib.__all__)
def test_a_public_name_loads_and_is_documented(name):
    assert getattr(course_lib, name).__doc__


@pytest.mark.parametrize("constant", [name for name in vars(module_paths) if name.isupper()])
def test_module_path_names_an_existing_package(constant):
    value = getattr(module_paths, constant)
    for package in [value] if isinstance(value, str) else value:
        assert (module_paths.get_package_directory(package) / "__init__.py").is_file()


def test_version_option_prints_installed_version():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output.split()[-1]) == (0, metadata.version("fit-and-choose"))


def test_conda_installs_what_pip_does():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    listed = re.findall(r"- (\S+)", (ROOT / "environment.yml").read_text("utf-8"))
    assert set(needed) <= {item.replace("-base", "").replace("_", "-") for item in listed}


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    needs = [*project["dependencies"], *extras["present"], *extras["site"]]
    declared = {need.partition(">")[0] for need in needs}
    files = [path for package in PACKAGES for path in package.rglob("*.py")]
    imported = {node.module for path in files for node in nodes(path, ast.ImportFrom)}
    imported |= {a.name for path in files for node in nodes(path, ast.Import) for a in node.names}
    outside = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    homes = metadata.packages_distributions()
    needed = {homes[name][0] for name in outside - {p.name for p in PACKAGES}}
    assert {name.lower().replace("_", "-") for name in needed} <= declared


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_in_the_docs_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
