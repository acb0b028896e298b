"""Where the course's notebooks, checks and docs are, in a checkout or an installed wheel."""

from pathlib import Path

_PACKAGES = Path(__file__).resolve().parents[1]
_INSTALLED = _PACKAGES / "course_material"
MATERIAL = _INSTALLED if _INSTALLED.is_dir() else _PACKAGES
