"""`course build`: make the notebooks from their sources."""

import base64
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode
from PIL import Image

from course_runtime.mime import WIDGET_MIME_TYPE
from course_runtime.paths import MATERIAL
from course_tools.exceptions import CourseError
from course_tools.notebooks.sources import fingerprint, read_source
from course_tools.paths import sources_in

CELL_SECONDS = 120


@dataclass(frozen=True)
class Target:
    """A built notebook and the source that it comes from."""

    source: Path
    path: Path

    @property
    def blank(self) -> bool:
        return self.path.parent.name == "exercises"

    def has_drifted(self) -> bool:
        if not self.path.exists():
            return True
        return fingerprint(self._read()) != fingerprint(read_source(self.source, self.blank))

    def was_edited(self) -> bool:
        """Whether somebody has worked in the built notebook itself."""
        if not self.path.exists():
            return False
        notebook = self._read()
        return fingerprint(notebook) != notebook.metadata.get("built_from")

    def _read(self) -> NotebookNode:
        try:
            return nbformat.read(self.path, 4)
        except ValueError:
            raise CourseError(f"{self.path} is damaged. Delete it, and build again.") from None

    def build(self, force: bool = False) -> None:
        if not force and self.was_edited():
            raise CourseError(
                f"{self.path} has edits of its own, which a build would overwrite. "
                "Move it somewhere safe, or pass --force to discard them."
            )
        notebook = read_source(self.source, self.blank)
        if not self.blank:
            _execute(notebook, self.source)
        self.path.parent.mkdir(exist_ok=True)
        nbformat.write(notebook, self.path)


def targets(chapters: Collection[int | str] = (), root: Path = MATERIAL) -> list[Target]:
    """Every notebook that is built from a source, or those of some chapters."""
    routes = [("notebooks", "notebooks"), ("solutions", "solutions"), ("solutions", "exercises")]
    prefixes = tuple(re.sub(r"^(?=\d(\D|$))", "0", str(name)) for name in chapters) or ""
    found = [
        Target(source, root / built / f"{source.stem}.ipynb")
        for written, built in routes
        for source in sources_in(root / written)
        if source.name.startswith(prefixes)
    ]
    if not found:
        raise CourseError(f"There is no source for that in {root}.")
    return found


def _execute(notebook: NotebookNode, source: Path) -> None:
    metadata = nbformat.from_dict(notebook.metadata)
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": source.parents[1]}},
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError) as error:
        raise CourseError(f"{source.name} failed:\n{error}") from None
    notebook.metadata = metadata  # without this machine's version of Python
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A saved widget would point at a kernel that is gone.
            output.get("data", {}).pop(WIDGET_MIME_TYPE, None)
            if "image/png" in output.get("data", {}):
                _keep_still(output, cell)


def _keep_still(output: NotebookNode, cell: NotebookNode) -> None:
    """Save a picture small and with its alt text."""
    about = output.metadata.setdefault("image/png", {})
    if "alt" in cell.metadata:
        about["alt"] = cell.metadata.alt
    picture = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")
    smaller = io.BytesIO()
    # Without k-means, flat greys take on tints.
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(smaller, "PNG")
    output.data["image/png"] = base64.b64encode(smaller.getvalue()).decode()
