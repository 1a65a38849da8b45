"""Checking a student's answer, and naming the mistake where it is a known one."""

import copy
import inspect
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from . import exercises

CORRECT, WAITING, WRONG = "correct", "waiting", "not yet"
LISTS = (list, tuple, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


class Verdict(NamedTuple):
    status: str
    remark: str


results: dict[str, Verdict] = {}  # the latest verdict on each exercise checked in this notebook


def check(number: str, answer: Any) -> None:
    """Say whether `answer`, a value or a function, solves an exercise such as "3.2", and if not, why not."""
    number = str(number)
    chapter = number.partition(".")[0]
    known = exercises.of_chapter(int(chapter)) if chapter in map(str, exercises.chapters()) else {}
    if number not in known:
        raise ValueError(f'There is no exercise "{number}". Use the number in its heading, such as "3.2".')
    results[number] = verdict = known[number].judge(answer)
    print(f"Exercise {number}: {verdict.status}. {verdict.remark}".rstrip())


def report() -> None:
    """Print the latest result of each exercise in this notebook, to hand in."""
    if not results:
        print("No exercise has been checked yet. Run the cells above first.")
    for chapter in sorted({int(number.partition(".")[0]) for number in results}):
        numbers = exercises.of_chapter(chapter)
        statuses = [results[number].status if number in results else "not run" for number in numbers]
        print(f"Chapter {chapter}: {statuses.count(CORRECT)} of {len(statuses)} correct")
        for number, status in zip(numbers, statuses, strict=True):
            print(f"  Exercise {number}: {status}")


@dataclass
class Value:
    """An exercise whose answer is a number, a word, a list or a table. `mistakes` is {message: value}."""

    right: Any
    _: KW_ONLY
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float = 0.01  # two decimals, with room for rounding along the way
    ordered: bool = False  # whether the rows of a Series or DataFrame must be in the right order

    def judge(self, answer: Any) -> Verdict:
        if _has_blank(answer):
            return Verdict(WAITING, "Put your answer in place of the three dots.")
        if same(answer, self.right, self.tolerance, self.ordered):
            return Verdict(CORRECT, "")
        for message, wrong in self.mistakes.items():
            if same(answer, wrong, self.tolerance, self.ordered):
                return Verdict(WRONG, message)
        advice = _wrong_kind(answer, self.right) or "Go through the steps again, or open the hint."
        return Verdict(WRONG, f"{advice}\n{_shown('Your answer', answer)}")


@dataclass
class Function:
    """An exercise whose answer is a function. `mistakes` is {message: wrong function}.

    `inputs` has a tuple of arguments for each trial. `run(answer, *arguments)` makes one trial, where that
    takes more than a call, as it does for a class.
    """

    right: Callable[..., Any]
    _: KW_ONLY
    inputs: Sequence[tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    tolerance: float = 1e-6
    ordered: bool = False
    run: Callable[..., Any] | None = None

    def judge(self, answer: Any) -> Verdict:
        waiting = Verdict(WAITING, "Put your code in place of the three dots, and return the result.")
        if answer is ... or answer is None:
            return waiting
        if not callable(answer):
            return Verdict(WRONG, "Give check the function itself: its name, with no brackets after it.")
        given, expected = self._outcomes(answer), self._quiet_outcomes(self.right)
        misses = [trial for trial, agrees in enumerate(self._agreement(given, expected)) if not agrees]
        if not misses:
            return Verdict(CORRECT, f"It passed all {len(given)} trials.")
        crashed = all(isinstance(outcome, Exception) for outcome in given)
        if all(map(_has_blank, given)) or (crashed and _code_has_blank(answer)):
            return waiting
        trial = misses[0]
        lines = [self._diagnosis(given, trial, expected[trial])]
        lines += map(_shown, self._argument_names(len(self.inputs[trial])), self.inputs[trial])
        lines += [_shown("Expected", expected[trial]), _shown("Your result", given[trial])]
        return Verdict(WRONG, "\n".join(lines))

    def _diagnosis(self, given: list[Any], trial: int, expected: Any) -> str:
        likeness = {
            message: self._agreement(given, self._quiet_outcomes(wrong))
            for message, wrong in self.mistakes.items()
        }
        for message, agreement in likeness.items():
            if all(agreement):
                return message
        if isinstance(given[trial], Exception):
            return "Your code raised an error on this input."
        for message, agreement in likeness.items():
            if agreement[trial]:
                return f"This may be the cause: {message}"
        return _wrong_kind(given[trial], expected) or "The result is wrong for this input."

    def _outcomes(self, function: Callable[..., Any]) -> list[Any]:
        """What the function returns, or raises, on a fresh copy of each input."""
        outcomes = []
        for arguments in map(copy.deepcopy, self.inputs):
            try:
                outcomes.append(self.run(function, *arguments) if self.run else function(*arguments))
            except Exception as error:
                outcomes.append(error)
        return outcomes

    def _quiet_outcomes(self, function: Callable[..., Any]) -> list[Any]:
        with warnings.catch_warnings(action="ignore"):  # a student must not see warnings from our code
            return self._outcomes(function)

    def _agreement(self, given: list[Any], expected: list[Any]) -> list[bool]:
        return [same(*pair, self.tolerance, self.ordered) for pair in zip(given, expected, strict=True)]

    def _argument_names(self, count: int) -> list[str]:
        names = list(inspect.signature(self.run or self.right).parameters)
        return names[1 if self.run else 0 :][:count]


def same(given: Any, right: Any, tolerance: float, ordered: bool = False) -> bool:
    """Whether two answers agree. Tables are matched by label, NaN equals NaN, and text ignores case."""

    def all_same(ours: Any, theirs: Any) -> bool:
        pairs = zip(ours, theirs, strict=True)
        return len(ours) == len(theirs) and all(same(a, b, tolerance, ordered) for a, b in pairs)

    if isinstance(given, np.ndarray) and given.ndim == 0:
        given = given.item()
    if isinstance(right, Exception):
        return type(given) is type(right)
    if isinstance(right, pd.DataFrame | pd.Series) and isinstance(given, type(right)):
        labelled = isinstance(right, pd.Series) or not right.index.equals(pd.RangeIndex(len(right)))
        if isinstance(right, pd.DataFrame):
            if set(given) != set(right):
                return False
            given = given[right.columns]
        return all_same(_rows(given, labelled, ordered), _rows(right, labelled, ordered))
    if isinstance(right, pd.Series | Mapping):
        if not isinstance(given, pd.Series | Mapping) or len(given) != len(right):
            return False
        keys = list(right.keys())
        in_place = list(given.keys()) == keys if ordered else set(given.keys()) == set(keys)
        return in_place and all_same([given[key] for key in keys], [right[key] for key in keys])
    if isinstance(right, set):
        return isinstance(given, (set, *LISTS)) and all_same(sorted(given, key=str), sorted(right, key=str))
    if isinstance(right, LISTS):
        return isinstance(given, LISTS) and all_same(given, right)
    if not pd.api.types.is_scalar(given) or isinstance(right, pd.DataFrame):
        return False
    if pd.isna(given) or pd.isna(right):
        return bool(pd.isna(given) and pd.isna(right)) and (given is None) == (right is None)
    if isinstance(right, str):
        return isinstance(given, str) and given.strip().casefold() == right.strip().casefold()
    if isinstance(right, Real) and isinstance(given, Real):
        reach = tolerance + 1e-12  # so that 0.66 is within 0.01 of 0.67, whatever the floats say
        return bool(float(right) - reach <= cast(float, given) <= float(right) + reach)
    return bool(given == right)


def _rows(table: Any, labelled: bool, ordered: bool) -> list[tuple[Any, ...]]:
    """A table's rows, with their labels unless those are mere row numbers, and sorted if order is free."""
    rows = list(pd.DataFrame(table).itertuples(index=labelled, name=None))
    if not ordered:
        rows.sort(key=lambda row: [f"{cell:.6g}" if isinstance(cell, Real) else str(cell) for cell in row])
    return rows


def _has_blank(answer: Any) -> bool:
    parts = answer.values() if isinstance(answer, dict) else answer
    if isinstance(answer, dict | list | tuple | set):
        return any(part is ... for part in parts)
    return answer is ... or answer is None


def _code_has_blank(answer: Any) -> bool:
    """Whether `...` still stands in a function, or in a method of a class."""
    functions = vars(answer).values() if isinstance(answer, type) else [answer]
    return any(... in function.__code__.co_consts for function in functions if inspect.isfunction(function))


def _wrong_kind(given: Any, right: Any) -> str:
    kinds: dict[str, Any] = {
        "a DataFrame": pd.DataFrame,
        "a Series": pd.Series,
        "a dict": Mapping,
        "a set": set,
        "a list": LISTS,
        "text": str,
        "True or False": bool | np.bool_,
        "a number": Real,
    }
    for name, kind in kinds.items():
        if isinstance(right, kind):
            return "" if isinstance(given, kind) else f"The answer should be {name}."
    return ""


def _shown(name: str, value: Any) -> str:
    if isinstance(value, Exception):
        text = f"{type(value).__name__}: {value}"
    elif isinstance(value, pd.DataFrame | pd.Series):
        text = "\n" + value.to_string(max_rows=20)
    elif isinstance(value, float | np.floating):
        text = f"{value:.7g}"
    else:
        with np.printoptions(legacy="1.25"):  # 3, not np.int64(3)
            text = repr(value)
    return f"  {name}: " + textwrap.indent(text, "    ").lstrip(" ")
