"""Fill in one of the files in `templates`."""

from typing import Any

from course_runtime.templates import create_environment

TEMPLATES = create_environment("course_tools.site")


def render(template: str, **context: Any) -> str:
    return TEMPLATES.get_template(template).render(context)
