"""Merge a directory's notebooks so that every cell finds the values that it was written for.

A student's cell expects the definitions of the old notebook, and a course cell those of today's.
Wherever a cell would get others, a support cell before it repeats the statements that it needs.
Some of the student's definitions are overrides, which today's cells use in place of their own.
"""

import ast
from dataclasses import dataclass, replace

from course_tools.notebooks.merging import (
    SUPPORT_PREFIX,
    Json,
    Pages,
    Slot,
    assign_unique_ids,
    find_checked_names,
    find_stub_names,
    is_unedited,
    is_written,
    plan_merge,
)
from course_tools.notebooks.sources import cell_id
from course_tools.workspace.refresh.dataflow import (
    Definition,
    Namespace,
    compute_slice,
    execute_statements,
    have_same_value,
    resolve_names,
)
from course_tools.workspace.refresh.removed_api import disable_removed_api
from course_tools.workspace.refresh.statements import Statement, parse_statements

STUDENT_HEADER = f"{SUPPORT_PREFIX} your next cell uses these lines from your old notebook."
COURSE_HEADER = f"{SUPPORT_PREFIX} the next cell needs these values."


@dataclass(frozen=True)
class MergedPage:
    cells: list[Json]
    origins: list[str]  # for each of the student's cells, the page that it came from
    disabled_count: int  # of the student's cells, those with statements commented out


def merge_pages(old_pages: Pages, new_pages: Pages) -> dict[str, MergedPage]:
    """Return each of `new_pages`, with the student's cells from `old_pages` that belong in it."""
    traces = {
        page: _Trace(cells) for page, cells in old_pages.items() if any(map(is_written, cells))
    }
    moved_answers = {
        name: (trace, trace.student_definitions[name])
        for page, trace in traces.items()
        for name in find_checked_names(old_pages[page]) & trace.student_definitions.keys()
        if not any(name in find_stub_names(cell) for cell in new_pages[page])
    }
    merged = {}
    for page, slots in plan_merge(old_pages, new_pages).items():
        own = traces[page].student_definitions if page in traces else {}
        answers = moved_answers | {name: (traces[page], found) for name, found in own.items()}
        linker = _Linker(traces, answers)
        for index, slot in enumerate(slots):
            linker.add_slot(slot, slots[index + 1 :])
        origins = [slot.origin for slot in slots if slot.origin]
        disabled_count = sum(
            traces[source].sources[index] != old_pages[source][index]["source"]
            for source, index in origins
        )
        merged[page] = MergedPage(
            assign_unique_ids(linker.cells), [origin.page for origin in origins], disabled_count
        )
    return merged


class _Trace:
    """The definitions in effect at each cell of an old notebook."""

    def __init__(self, cells: list[Json]) -> None:
        self.sources = disable_removed_api(cells)
        self.namespaces: list[Namespace] = [{}]  # before each cell, then after the last
        self._used_by_course = set[Definition]()
        by_student = set[Definition]()
        for cell, source in zip(cells, self.sources):
            before = self.namespaces[-1]
            self.namespaces.append(after := dict(before))
            required = execute_statements(_parse_cell(cell | {"source": source}), after)
            if is_written(cell):
                by_student |= set(after.values()) - set(before.values())
            else:
                self._used_by_course |= set(required.values())
                for name in find_stub_names(cell):  # a copy would hide a later answer
                    after.pop(name, None)
        self.student_definitions = {
            name: found
            for name, found in self.namespaces[-1].items()
            if found in by_student and not found.statement.is_import
        }

    def get_check_namespace(self, name: str) -> Namespace:
        """Return the globals that the answer `name` had when it was checked."""
        checks = (
            namespace
            for source, namespace in zip(self.sources, self.namespaces)
            if source.startswith(f"check({name})")
        )
        return self.namespaces[-1] | next(checks, {})

    def find_pipeline_edits(self, index: int, expected: Namespace) -> set[str]:
        """Return the names that cell `index` changed for later course cells, and still can.

        It can if today's page has the value that it changed, or if that value was computed from
        a setting, as `table` is from `PATH`.
        """
        before, after = self.namespaces[index : index + 2]
        return {
            name
            for name, previous in before.items()
            if after.get(name) is not previous
            and after.get(name) in self._used_by_course
            and (
                have_same_value(previous, expected.get(name))
                or any(map(_is_setting, previous.inputs))
            )
        }


class _Linker:
    """Builds one page, cell by cell."""

    def __init__(
        self, traces: dict[str, _Trace], answers: dict[str, tuple[_Trace, Definition]]
    ) -> None:
        self.cells: list[Json] = []
        self._traces = traces
        self._answers = answers  # whichever cell of an old notebook they were written in
        self._actual: Namespace = {}  # after running `self.cells`
        self._expected: Namespace = {}  # by today's cells, with the student's overrides
        self._stub_names = set[str]()
        self._early_settings: Namespace = {}  # the student's, which today's page has yet to define

    def add_slot(self, slot: Slot, later_slots: list[Slot]) -> None:
        if slot.origin is None or slot.student_cell is None:
            if slot.course_cell:
                self._add_course_cell(slot.course_cell)
            return
        trace, index = self._traces[slot.origin.page], slot.origin.cell_index
        cell, today = slot.student_cell | {"source": trace.sources[index]}, slot.course_cell
        before, after = trace.namespaces[index : index + 2]
        defined = {name: found for name, found in after.items() if before.get(name) is not found}
        if today and slot.is_exact:
            self._add_exact_edit(cell | {"id": today["id"]}, today, trace, index)
            return

        expected = dict(self._expected)
        execute_statements(_parse_cell(today), expected)
        pipeline_edits = trace.find_pipeline_edits(index, self._expected)
        overrides = {
            name: found
            for name, found in defined.items()
            if name in self._stub_names | pipeline_edits
            or _is_override(name, defined, expected.get(name), is_edit=today is not None)
        }
        # Today's version stays if the page needs a definition that the student's version lacks.
        later_reads = {
            name
            for later in later_slots
            for statement in _parse_cell(later.course_cell)
            for name in statement.reads | statement.deferred_reads
        }
        keeps_today = any(
            name not in overrides and not have_same_value(after.get(name), expected.get(name))
            for statement in _parse_cell(today)
            for name in (statement.binds if statement.is_import else statement.binds & later_reads)
        ) or (cell["source"] != slot.student_cell["source"])
        if today and keeps_today and overrides:
            self._add_course_cell(today)
        elif not keeps_today:
            self._expected = expected
        self._append_cell(cell, dict(before), STUDENT_HEADER)
        self._early_settings |= {
            name: found
            for name, found in overrides.items()
            if _is_setting(name) and name not in self._expected
        }
        self._apply_overrides(overrides, trace, after)
        if today and keeps_today and not overrides:
            self._add_course_cell(today)

    def _add_course_cell(self, cell: Json) -> None:
        stub_names = find_stub_names(cell) if is_unedited(cell) else set()
        self._stub_names |= stub_names
        answered = sorted(stub_names & self._answers.keys())
        if not stub_names or len(answered) < len(stub_names):  # or it would hide the answer
            self._append_cell(cell, self._expected, COURSE_HEADER)
        for name in answered:
            trace, answer = self._answers[name]
            self._apply_overrides({name: answer}, trace)
        for statement in _parse_cell(cell):
            for name in statement.binds & self._early_settings.keys():
                self._expected[name] = replace(self._early_settings.pop(name))

    def _add_exact_edit(self, cell: Json, today: Json, trace: _Trace, index: int) -> None:
        """Replace `today`. What it read comes from today's page, and the rest from `trace`."""
        stub_names = find_stub_names(today)
        self._stub_names |= stub_names
        overridable = trace.find_pipeline_edits(index, self._expected)
        overridable |= {name for statement in _parse_cell(today) for name in statement.binds}
        inputs = execute_statements(_parse_cell(today), self._expected)
        namespace = trace.namespaces[index] | ({} if stub_names else inputs)
        initial = dict(namespace)
        self._append_cell(cell, namespace, STUDENT_HEADER)
        overrides = {
            name: found
            for name, found in namespace.items()
            if initial.get(name) is not found
            and (name in overridable or name not in self._expected or _is_setting(name))
        }
        self._apply_overrides(overrides, trace, namespace)

    def _apply_overrides(
        self, overrides: Namespace, trace: _Trace, namespace: Namespace | None = None
    ) -> None:
        """Make today's cells expect `overrides`, and the globals of the functions among them."""
        used = resolve_names(overrides, trace.namespaces[-1] | (namespace or {}) | overrides)
        applied = {name: found for name, found in used.items() if name not in self._expected}
        for name in sorted(overrides.keys() & self._stub_names):
            applied |= resolve_names([name], trace.get_check_namespace(name) | overrides)
        applied |= overrides
        # A copy takes a new sequence number, so a slice runs it after what it overrides.
        ordered = sorted(set(applied.values()), key=lambda found: found.sequence_number)
        copies = {found: replace(found) for found in ordered}
        self._expected |= {name: copies[found] for name, found in applied.items()}

    def _append_cell(self, cell: Json, namespace: Namespace, header: str) -> None:
        """Append `cell`, after any support cell that it needs to run as it would in `namespace`."""
        statements = _parse_cell(cell)
        required = execute_statements(statements, namespace)
        if definitions := compute_slice(required, self._actual):
            support = [definition.statement for definition in definitions]
            self.cells.append(self._make_support_cell(header, support))
            for definition in definitions:
                self._actual |= dict.fromkeys(definition.statement.binds, definition)
        self.cells.append(cell)
        bound = {name for statement in statements for name in statement.binds}
        self._actual |= {name: namespace[name] for name in bound}

    def _make_support_cell(self, header: str, statements: list[Statement]) -> Json:
        """Its id marks it as unedited, so the next refresh computes it again."""
        source = "\n".join([header, *(statement.source for statement in statements)])
        occurrence = 1 + sum(cell["source"] == source for cell in self.cells)
        return {
            "cell_type": "code",
            "id": cell_id(source, occurrence),
            "metadata": {"jupyter": {"source_hidden": True}},
            "source": source,
            "execution_count": None,
            "outputs": [],
        }


def _parse_cell(cell: Json | None) -> tuple[Statement, ...]:
    return parse_statements(cell["source"]) if cell and cell["cell_type"] == "code" else ()


def _is_setting(name: str) -> bool:
    """Lessons name what the student is asked to set in capitals: `PATH`, but not `X` or `XTX`."""
    return name.isupper() and len(name) > 3


def _is_override(name: str, defined: Namespace, today: Definition | None, is_edit: bool) -> bool:
    """Return whether today's cells can use `defined[name]` in place of the definition `today`."""
    if defined[name].statement.is_import:
        return False
    if _is_setting(name) or (is_edit and any(map(_is_setting, defined))):
        return True
    match defined[name].statement.node, today.statement.node if today and is_edit else None:
        case ast.FunctionDef(args=arguments), ast.FunctionDef(args=todays_arguments):
            return [a.arg for a in arguments.args] == [a.arg for a in todays_arguments.args]
        case ast.Assign(value=ast.Constant()), ast.Assign(value=ast.Constant()):
            return True
    return False
