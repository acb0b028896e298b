"""Find the written answers in a notebook: whatever follows a question, up to the next one."""

from collections.abc import Collection

from course_tools.notebooks.catalog import Question, Syllabus
from course_tools.notebooks.reader import Cell, Notebook
from course_tools.notebooks.sources import ANSWER_SPACE

HEADINGS = ("**Next:**", "## Chapter ", "## Question ", "## From ")  # as handed out
MAX_TEXT, MAX_PICTURE = 20_000, 4_000_000


def written_answers(
    notebook: Notebook, syllabus: Syllabus, chapters: Collection[str]
) -> dict[str, str]:
    """Markdown for each question that the notebook holds. It is empty where nothing is written."""
    sheets = [syllabus.sheet(chapter) for chapter in chapters]
    questions = [question for sheet in sheets for question in sheet.questions]
    given = frozenset().union(*(sheet.cells for sheet in sheets))
    parts: dict[str, list[str]] = {}
    current: list[str] = []
    for cell in notebook.cells:
        if question := next((q for q in questions if q.opening in cell.source), None):
            current = parts.setdefault(question.name, [])
            current.append(_markdown(cell, _added_to(question, cell.source)))
        elif cell.source in given or cell.source.startswith(HEADINGS):
            current = []
        else:
            current.append(_markdown(cell, cell.source))
    return {name: "\n\n".join(filter(None, texts)) for name, texts in parts.items()}


def _added_to(question: Question, source: str) -> str:
    """Some students write in the question's own cell."""
    after = source[source.index(question.opening) :]
    own = question.asked[question.asked.index(question.opening) :]
    return after.removeprefix(own) if after.startswith(own) else after.partition("\n\n")[2]


def _markdown(cell: Cell, text: str) -> str:
    text = text.replace(ANSWER_SPACE, "").replace(ANSWER_SPACE.strip("*"), "").strip()
    if len(text) > MAX_TEXT:
        text = f"{text[:MAX_TEXT]}\n\n*(The rest is in the notebook.)*"
    if cell.is_code and text:
        return f"````\n{text}\n````"
    for name, address in cell.pictures.items():
        if len(address) <= MAX_PICTURE:
            text = text.replace(f"(attachment:{name})", f"({address})", 1)
    return text
