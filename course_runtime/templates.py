"""The Jinja environment that every package's templates use."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape


def create_environment(package: str, directory: str = "templates", **options: Any) -> Environment:
    """Create an environment that escapes `.html` templates and rejects undefined names.

    Parameters
    ----------
    package : str
        The dotted name of the package that holds the templates.
    directory : str, default="templates"
        The templates' directory within `package`.
    **options
        Arguments of `jinja2.Environment`, which override the defaults.

    Returns
    -------
    jinja2.Environment
    """
    defaults: dict[str, Any] = {
        "loader": PackageLoader(package, directory),
        "autoescape": select_autoescape(),
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
        "auto_reload": False,
    }
    return Environment(**defaults | options)
