"""JSON lines, and Amazon's Python literals."""

import ast
import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from .sheets import HEAD_ROWS, Sheet

MAX_NESTING = 100


class Records(Sheet):
    """JSON, or Python literals: a record on each line, or one list of records."""

    header_rows = 1

    def raw_rows(self) -> Iterator[list[Any]]:
        records = self._records()
        first = list(islice(records, HEAD_ROWS))
        # Amazon leaves out empty fields, so these may first turn up far down the file.
        optional = ["title", "description", "brand"] if any("asin" in record for record in first) else []
        keys = list(dict.fromkeys(chain(*first, optional)))
        yield keys
        yield from ([record.get(key) for key in keys] for record in chain(first, records))

    def _records(self) -> Iterator[dict[str, Any]]:
        with self.source.lines() as lines:
            is_list = self.source.sample[0].lstrip().startswith("[")
            for number, line in enumerate([lines.read()] if is_list else lines, 1):
                parsed = self._parse(line.strip() or "{}", number)
                for record in parsed if is_list else [parsed]:
                    if not isinstance(record, dict):
                        raise ValueError(f"{self.name}, line {number}: expected a record, as in {{...}}.")
                    yield record

    def _parse(self, text: str, number: int) -> Any:
        try:
            parsed = ast.literal_eval(text) if text.startswith("{'") else json.loads(text)
            if text.count("[") + text.count("{") > MAX_NESTING and _depth(parsed) > MAX_NESTING:
                raise RecursionError
            return parsed
        except (RecursionError, MemoryError):
            problem = f"nested deeper than the limit of {MAX_NESTING} levels"
        except (ValueError, SyntaxError, TypeError) as error:
            problem = f"not a whole JSON record ({error})"
        raise ValueError(f"{self.name}, line {number}: {problem}.")


def _depth(value: Any) -> int:
    inner = list(value.values()) if isinstance(value, dict) else value
    return 1 + max(map(_depth, inner), default=0) if isinstance(inner, list) else 0
