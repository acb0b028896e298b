"""What is wrong with a design matrix, by column name, and what to do about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.precision import EPS, data_precision
from course_lib.regression.columns import centre, intercept_column, is_constant, lengths
from course_lib.regression.dependence import (
    CENTRE_FIRST,
    MOST_SHOWN,
    find_dependence,
    listed,
    look_like_powers,
)
from course_lib.regression.factorizations import triangle
from course_lib.textbook import Array
from course_lib.validation import as_array, column_labels, column_names

SIZE_RATIO = 10  # between two columns, or a mean and its deviation: descent slows a hundredfold
INFLATION = 10  # the variance inflation factor: the other columns explain 90% of this one


class Finding(NamedTuple):
    """One fault: "wide", "constant", "dependent", "collinear", "offset" or "scale"."""

    kind: str
    columns: list[int]
    text: str


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """The findings, gravest first. It prints as a report."""

    shape: tuple[int, ...]
    rank: int
    findings: list[Finding]

    def __repr__(self) -> str:
        m, p = self.shape
        lines = [f"{m} row{'s' * (m != 1)}, {p} column{'s' * (p != 1)}, rank {self.rank}."]
        lines += [f"- {finding.text}" for finding in self.findings[:MOST_SHOWN]]
        if len(self.findings) > MOST_SHOWN:
            lines.append(f"- See .findings for {len(self.findings) - MOST_SHOWN} more.")
        if not self.findings:
            lines.append("No column is constant, badly scaled or dependent on the others.")
        return "\n".join(lines)


def diagnose(X: ArrayLike) -> Diagnosis:
    """Find the columns that are constant, badly scaled or dependent on others.

    Collinearity is judged after centring and scaling, so bad units are never mistaken for it.
    """
    matrix = as_array(X, "X", 2)
    m, p = matrix.shape
    names = column_names(column_labels(X), p)
    epsilon = data_precision(X, matrix)
    constant = is_constant(matrix, epsilon)
    intercept = intercept_column(matrix)
    rank = len(find_dependence(matrix, epsilon).basis)
    findings = []
    if p > m:
        text = (
            f"There are more columns ({p}) than rows ({m}), so many fits are equally good. "
            "Use ridge, or keep fewer columns."
        )
        findings.append(Finding("wide", list(range(p)), text))
    if redundant := np.setdiff1d(np.flatnonzero(constant), intercept).tolist():
        cure = "drop it, and keep one" if intercept else "replace it with one"
        text = f"Constant: {listed(names, redundant)}. A constant adds nothing to an intercept: "
        text += f"{cure} column of ones."
        findings.append(Finding("constant", redundant, text))
    varying = np.flatnonzero(~constant).tolist()
    if 0 < len(varying) < m or rank < len(varying) == m:
        findings += _relations(matrix, epsilon, varying, intercept, names)
    if varying:
        findings += _units(matrix, varying, intercept, names)
    return Diagnosis(matrix.shape, rank, findings)


def _relations(
    X: Array, epsilon: Array, varying: list[int], intercept: list[int], names: list[str]
) -> Iterator[Finding]:
    """Exact and near dependence among the varying columns and a column of ones."""
    ones = intercept[0] if intercept else len(names)
    places = np.array([ones, *varying])
    labels = [*names, "an intercept (once you add one)"]
    if intercept:
        labels[ones] += " (the intercept)"
    table = np.column_stack([np.ones(len(X)), X[:, varying]])
    dependence = find_dependence(table, np.append(EPS, epsilon[varying]))
    exact: list[set[int]] = []
    for relation in dependence.relations():
        *partners, last = places[relation].tolist()
        exact.append({*partners, last})
        text = f"Dependent: {labels[last]} is "
        if look_like_powers(table[:, relation]):
            text += (
                f"within rounding of a combination of {listed(labels, partners)}. {CENTRE_FIRST}"
            )
        else:
            text += f"an exact combination of {listed(labels, partners)}. "
            text += "No scaling can mend that: drop one of these columns, or use ridge."
        yield Finding("dependent", sorted(j for j in [*partners, last] if j < len(names)), text)
    independent = places[np.sort(dependence.basis[1:])]
    if len(independent) > 1:
        for finding in _near_relations(X[:, independent], independent.tolist(), names):
            if not any(group.issuperset(finding.columns) for group in exact):
                yield finding


def _near_relations(X: Array, places: list[int], names: list[str]) -> Iterator[Finding]:
    centred = centre(X)[0]
    inverse = np.linalg.inv(triangle(centred / lengths(centred)))
    precision = inverse @ inverse.T  # the inverse of the correlation matrix
    inflation = precision.diagonal()
    reported: set[int] = set()
    cure = "Scaling will not help: drop one of these columns, or use ridge."
    for i in np.argsort(-inflation.round(6), kind="stable"):
        if inflation[i] < INFLATION or places[i] in reported:
            continue
        weight = np.abs(precision[i])
        weight[i] = 0
        close = np.flatnonzero(weight >= weight.max() / 10)
        partners = [places[j] for j in close]
        reported.update(partners)
        text = (
            f"Nearly collinear: {names[places[i]]} is close to a combination of "
            f"{listed(names, partners)}, which makes its coefficient {inflation[i] ** 0.5:.3g} "
            f"times as uncertain. {CENTRE_FIRST if look_like_powers(X[:, [i, *close]]) else cure}"
        )
        yield Finding("collinear", sorted([places[i], *partners]), text)


def _units(
    X: Array, varying: list[int], intercept: list[int], names: list[str]
) -> Iterator[Finding]:
    centred, mean = centre(X)
    far = np.abs(mean) * np.sqrt(len(X)) > SIZE_RATIO * lengths(centred)
    if offset := [j for j in varying if far[j]]:
        text = (
            f"Far from zero: {listed(names, offset)}. Values that vary so little around their "
            "mean look like the column of ones. Subtract the mean, as standardize does"
            f"{'' if intercept else ', and add an intercept'}."
        )
        yield Finding("offset", offset, text)
    size = lengths(X) / np.sqrt(len(X))
    small, large = (pick(varying + intercept, key=lambda j: size[j]) for pick in (min, max))
    if size[large] > SIZE_RATIO * size[small]:
        text = (
            f"Badly scaled: {names[large]} has values of about {size[large]:.3g}, and "
            f"{names[small]} of about {size[small]:.3g}. That is a matter of units, which slows "
            "descent but loses no information: use standardize"
            f"{'' if intercept else ', and add an intercept'}."
        )
        yield Finding("scale", sorted([small, large]), text)
