"""The Python that runs inside a page of the site, in Pyodide, with numpy and nothing more.

demos    a demo's controls as data, and what each event does
cells    running an exercise's cells
uploads  the answers in a notebook that the student loads
"""

import json
from importlib import import_module


def handle(request: str) -> str:
    """Answer {"call": "module.function", "with": {...}}, as the page's worker sends it."""
    asked = json.loads(request)
    module, function = asked["call"].split(".")
    return json.dumps(getattr(import_module(f"{__name__}.{module}"), function)(**asked["with"]))
