"""The `course` command. Each subcommand imports what it needs, so that `--help` is instant."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from course_runtime.exceptions import ExerciseError
from course_tools.exceptions import CourseError
from course_tools.paths import DISTRIBUTION, get_default_work_directory, is_course_source

app = typer.Typer(
    help="Fit and Choose: a course on linear regression and on choosing a matrix's best columns.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
Points = Annotated[
    Path | None, typer.Option(metavar="TOML", help="An assignment's exercises and points.")
]
Own = Annotated[
    Path | None, typer.Option("--exercises", metavar="DIR", help="A folder of your own exercises.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="For the inputs. Random unless given.")]


def _say(text: str, err: bool = False) -> None:
    """Print text that students had a hand in: it may not steer the terminal or fail to encode."""
    shown = "".join(c if c.isprintable() or c in "\n\t" else "?" for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    typer.echo(shown.encode(encoding, "replace").decode(encoding), err=err)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (CourseError, ExerciseError) as error:
        _say(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        typer.echo(f"{DISTRIBUTION} {version(DISTRIBUTION)}")
        raise typer.Exit


@app.callback()
def _handle_global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    # jsonschema, which nbformat loads, does without this parser. It takes a second to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


@app.command(context_settings=PASS_ON, options_metavar="[OPTIONS] [DIR]")
def start(
    context: typer.Context,
    copy_only: Annotated[bool, typer.Option("--copy-only", help="Do not open JupyterLab.")] = False,
    renew: Annotated[
        bool, typer.Option("--refresh", help="Update older notebooks, and keep your work in them.")
    ] = False,
) -> None:
    """Copy the course to a work folder and open chapter 0.

    DIR defaults to the work directory that you are in, or else to ~/fit-and-choose. Files that are
    already there change only with --refresh. Other options, such as --no-browser or --port=8890,
    go to JupyterLab.
    """
    from course_tools.workspace.refresh import format_refresh_advice, refresh
    from course_tools.workspace.refresh.transaction import finish_replacement
    from course_tools.workspace.start import copy_course, open_course, split_arguments

    with _plain_errors():
        work, options = split_arguments(context.args)
        if renew and is_course_source(work):
            raise CourseError(
                f"{work} holds the course's source, so --refresh would overwrite its originals. "
                "Name a work directory instead."
            )
        for line in finish_replacement(work):
            _say(line)
        _say(f"Your course is in {work} ({len(copy_course(work))} new files).")
        if renew:
            for line in refresh(work):
                _say(line)
        elif advice := format_refresh_advice(work):
            _say(advice)
    if not copy_only:
        open_course(work, options)


@app.command()
def check(
    path: Annotated[
        Path | None,
        typer.Argument(
            help="A saved exercise notebook, or a work directory. "
            "Default: the work directory that you are in, or else ~/fit-and-choose."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other inputs.")] = 0,
) -> None:
    """Check every answer in a notebook, or show your progress through the whole course."""
    from course_tools.workspace.check import check_notebook
    from course_tools.workspace.progress import show_progress

    path = path.expanduser() if path else get_default_work_directory()
    is_folder = path.is_dir() or not (path.suffix or path.exists())
    with _plain_errors():
        _say((show_progress if is_folder else check_notebook)(path, seed))


@app.command()
def present(
    chapter: Annotated[str, typer.Argument(help="A chapter's number.")],
    port: Annotated[int, typer.Option(help="The port to try first.")] = 8866,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Open a chapter's demos for a projector."""
    from course_tools.paths import parse_chapter
    from course_tools.present import present_chapter

    with _plain_errors():
        present_chapter(parse_chapter(chapter), port, browser)


@app.command()
def grade(
    submissions: Annotated[
        Path | None, typer.Argument(help="Notebooks, or a Canvas or Moodle download.")
    ] = None,
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    points: Points = None,
    own: Own = None,
    seed: Seed = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A Canvas or Moodle gradebook to fill in.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The gradebook's column to fill in.")] = None,
    chapter: Annotated[
        list[str] | None, typer.Option(help="The chapter that the column is for; repeatable.")
    ] = None,
    replace_grades: Annotated[
        bool, typer.Option("--replace-grades", help="Replace grades that the gradebook holds.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Start afresh on these files, even with a new seed.")
    ] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Let students' code reach your files.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Submissions to run at once.")] = None,
) -> None:
    """Grade a class: grades.csv, a feedback page each, and a report.

    Grading into DIR again adds or regrades the submissions given, and keeps all the others. With
    none, it takes in marks.xlsx. If it is interrupted, the same command carries on.
    """
    from course_tools.grading.pipeline import Options, grade_class

    options = Options(
        seed,
        points,
        own,
        gradebook,
        column,
        chapter or (),
        replace_grades,
        overwrite,
        not no_sandbox,
        jobs,
    )
    with _plain_errors():
        try:
            _say(grade_class(submissions, out, options))
        except KeyboardInterrupt:
            _say("Stopped. Run it again, without --overwrite, to carry on from here.", err=True)
            raise typer.Exit(130) from None


@app.command()
def export(
    out: Annotated[Path, typer.Argument(help="A new folder, or a name that ends in .zip.")],
    gradescope: Annotated[
        str | None, typer.Option(metavar="CHAPTER", help="Write this chapter's autograder zip.")
    ] = None,
    points: Points = None,
    own: Own = None,
    seed: Seed = None,
) -> None:
    """Write a student edition with no solutions, an assignment, or a Gradescope autograder.

    With --points it writes that assignment's notebook, and with --exercises alone your own.
    """
    from course_tools.export.assignment import export_handout
    from course_tools.export.gradescope import export_autograder
    from course_tools.export.student_edition import export_student_edition
    from course_tools.grading.rubric import read_scheme
    from course_tools.notebooks.catalog import Syllabus
    from course_tools.notebooks.custom_exercises import open_catalogue, require_solutions

    with _plain_errors():
        require_solutions("Export")
        syllabus = Syllabus(open_catalogue(own))
        scheme = read_scheme(points, syllabus)
        if gradescope is not None:
            _say(export_autograder(gradescope, out, syllabus, scheme, seed))
        elif seed is not None:
            raise CourseError("--seed goes with --gradescope.")
        elif points or own:
            _say(export_handout(out, syllabus, scheme, points.stem if points else None))
        else:
            _say(export_student_edition(out))


@app.command()
def site(
    out: Annotated[Path, typer.Option(help="The folder to build into.")] = Path("site"),
    solutions: Annotated[bool, typer.Option("--solutions", help="Include solutions.")] = False,
    points: Annotated[
        list[Path] | None, typer.Option(metavar="TOML", help="An assignment to add; repeatable.")
    ] = None,
    own: Own = None,
    static: Annotated[
        bool, typer.Option("--static", help="Build text, stills and questions, with no Python.")
    ] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Then serve it here.")] = False,
    build: Annotated[bool, typer.Option(help="With --no-build, serve what is there.")] = True,
    port: Annotated[int, typer.Option(help="The port to serve on.")] = 8800,
) -> None:
    """Build the course as a static web site, whose demos and exercises run in the browser."""
    from course_tools.site.build import build_site
    from course_tools.site.serve import serve_site

    with _plain_errors():
        if build:
            build_site(out, solutions, points or (), own, static=static)
        if serve or not build:
            serve_site(out, port)
        else:
            typer.echo(f"Built {out}. Put it on a web server, or try it here with --no-build.")


@app.command()
def build(
    chapters: Annotated[
        list[str] | None, typer.Argument(help="Rebuild these, changed or not.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only report drift.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite edited notebooks.")] = False,
    own: Own = None,
) -> None:
    """Rebuild the notebooks whose sources changed (for authors)."""
    from course_tools.notebooks.build import targets
    from course_tools.notebooks.custom_exercises import open_catalogue

    with _plain_errors():
        found = targets(chapters or (), open_catalogue(own).folders[-1].exercises.parent)
        named = bool(chapters) and not check
        stale = [target for target in found if named or target.has_drifted()]
        if check and stale:
            listed = "".join(f"\n  {target.path}" for target in stale)
            raise CourseError(f"These differ from their sources; run `course build`:{listed}")
        for target in stale:
            target.build(force)
            typer.echo(f"Built {target.path}")
    typer.echo("Up to date.")
