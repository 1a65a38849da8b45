"""The answers to the exercises: chapter 3's are the `EXERCISES` of `ch03.py`. Spoilers inside."""

import pkgutil
from importlib import import_module
from typing import Any


def chapters() -> list[int]:
    """The numbers of the chapters that have exercises."""
    return sorted(int(module.name.removeprefix("ch")) for module in pkgutil.iter_modules(__path__))


def of_chapter(chapter: int) -> dict[str, Any]:
    """A chapter's exercises, by number."""
    return import_module(f".ch{chapter:02}", __name__).EXERCISES
