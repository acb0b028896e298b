"""The tables in faults.toml."""

import tomllib
from pathlib import Path

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

FAMILIES = [family.split() for family in _TABLES["families"]]
LOCAL = frozenset(_TABLES["local"])
LIKELY = LOCAL | frozenset(_TABLES["likely"])
REDUCTIONS, STEPS, ERRORS = _TABLES["reductions"], _TABLES["steps"], _TABLES["errors"]
WORDS = _TABLES["words"] | {kind: entry["words"] for kind, entry in (STEPS | ERRORS).items()}
PATTERNS = _TABLES["patterns"]
