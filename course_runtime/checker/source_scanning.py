"""Find function definitions and `check` calls in source code that may not parse."""

import re

_TOP_LEVEL_DEF = re.compile(r"^def +(\w+)", re.MULTILINE)
_ANY_DEF = re.compile(r"\bdef +(\w+)")
_NAMED_LAMBDA = re.compile(r"^(\w+) *= *lambda\b", re.MULTILINE)
_CHECK_STATEMENT = re.compile(r"^check\((\w+)(\))?", re.MULTILINE)
_ANY_CHECK_CALL = re.compile(
    r"""^[^#\n]*?\bcheck\( *(\w+) *(?:, *(?:name *= *)?["'](\w+))?""", re.MULTILINE
)


def find_function_names(source: str, *, include_nested: bool = False) -> list[str]:
    """Return the name of each top-level `def`, or with `include_nested` of every `def`."""
    return (_ANY_DEF if include_nested else _TOP_LEVEL_DEF).findall(source)


def find_lambda_names(source: str) -> list[str]:
    """Return each top-level variable to which a lambda is assigned."""
    return _NAMED_LAMBDA.findall(source)


def find_check_statements(source: str, *, allow_options: bool = True) -> list[str]:
    """Return the function's name in each line that begins with a call of `check`.

    With `allow_options=False`, a call with further arguments is skipped.
    """
    matches = _CHECK_STATEMENT.findall(source)
    return [name for name, closing_bracket in matches if allow_options or closing_bracket]


def find_checked_exercises(source: str) -> list[str]:
    """Return the exercise that each `check` call names, wherever a student has put the call."""
    return [name or function for function, name in _ANY_CHECK_CALL.findall(source)]
