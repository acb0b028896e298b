"""Module paths that are matched as strings, not imported.

Forbidden-call detection, the sandbox's stubs and the site's bundles depend on these. A test
checks that each path exists, since a stale one would disable its feature without an error.
"""

from pathlib import Path

LIBRARY_PACKAGE = "course_lib"
RUNTIME_PACKAGE = "course_runtime"
TOOLS_PACKAGE = "course_tools"
CHECKER_PACKAGE = f"{RUNTIME_PACKAGE}.checker"
DEMOS_PACKAGE = f"{LIBRARY_PACKAGE}.demos"
TEXTBOOK_PACKAGE = f"{LIBRARY_PACKAGE}.textbook"
# Packages with reference implementations, which an exercise can forbid.
REFERENCE_PACKAGES = (
    TEXTBOOK_PACKAGE,
    f"{LIBRARY_PACKAGE}.regression",
    f"{LIBRARY_PACKAGE}.selection",
)
# Packages that only display, which the sandbox replaces with stubs.
DISPLAY_PACKAGES = (DEMOS_PACKAGE, f"{RUNTIME_PACKAGE}.figures", f"{RUNTIME_PACKAGE}.questions")


def get_package_directory(package: str) -> Path:
    """Return the directory of one of the course's packages, without importing it."""
    return Path(__file__).parents[1].joinpath(*package.split("."))
