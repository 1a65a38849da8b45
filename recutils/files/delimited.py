"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from .sheets import HEAD_ROWS, Sheet
from .sources import MAX_LINE_BYTES, Opener, scan


class Delimited(Sheet):
    def __init__(self, name: str, opener: Opener) -> None:
        super().__init__(name, opener)
        self.encoding, self.line_count = scan(name, opener)
        with self.lines() as lines:
            self.sample = [line for line in islice(lines, 50) if line.strip()]

    @contextmanager
    def lines(self) -> Iterator[Iterator[str]]:
        with self.source() as stream:
            yield io.TextIOWrapper(stream, self.encoding.replace("utf_8", "utf-8-sig"), newline="")

    @cached_property
    def separator(self) -> str:
        """The one that splits the most lines. `csv.Sniffer` is misled by titles and decimal commas."""

        def agreement(separator: str) -> tuple[int, bool]:
            rows = csv.reader((line.replace("::", "\1") for line in self.sample), delimiter=separator)
            widths = Counter(len(row) for row in rows if len(row) > 1)
            return sum(widths.values()), len(widths) == 1

        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
        if self.sample and (declared := re.match(r'"?sep=(.)', self.sample[0], re.I)):
            return declared[1]
        best = max("\1\t;,|", key=agreement)
        if agreement(best)[0] * 4 <= len(self.sample) and agreement(" ")[0] > agreement(best)[0]:
            return " "
        return best.replace("\1", "::")

    @cached_property
    def escape(self) -> str | None:
        """Book-Crossing, a MySQL dump, has \\" for a quote inside quotes."""
        return "\\" if all(re.fullmatch(r'"[^"]*";".*"\s*', line) for line in self.sample) else None

    def raw_rows(self) -> Iterator[list[Any]]:
        with self.lines() as lines:
            if self.separator == "::":
                yield from (line.rstrip("\r\n").split("::") for line in lines)
                return
            dialect: dict[str, Any] = {"delimiter": self.separator, "escapechar": self.escape}
            trimmed = (line.rstrip("\r\n").rstrip(" ") + "\n" if '"' in line else line for line in lines)
            rows = csv.reader(trimmed, strict=True, skipinitialspace=True, **dialect)
            number, width = 0, 0
            try:
                for number, row in enumerate(rows, 1):
                    if number > HEAD_ROWS and any(map(str.strip, row[width:])):
                        raise ValueError(f"{self.name}, row {number} has more cells than the rows above it.")
                    width = max(width, len(row))
                    yield [] if number == 1 and re.match("sep=.?$", "".join(row), re.I) else row
            except csv.Error as error:
                raise ValueError(
                    f'{self.name}, row {number + 1}: a quote (") is out of place ({error}).'
                ) from None

    def columns(self, places: dict[str, int], start: int) -> dict[str, pa.ChunkedArray]:
        """Arrow reads a regular file, one line a row. `csv` takes the rest, and knows what is wrong where."""
        from pyarrow import csv as arrow

        step = len(self.separator)  # "::" is read as ":", with an empty column between
        names = [str(at) for at in range(step * (len(self.head[0]) - 1) + 1)]
        wanted = {role: names[step * at] for role, at in places.items()}
        padded_quotes = any(f'{self.separator} "' in line for line in self.sample)
        if not padded_quotes and "\n" not in "".join(chain(*self.head[:start])):
            with suppress(pa.ArrowInvalid), self.source() as stream:
                table = arrow.read_csv(
                    stream,
                    arrow.ReadOptions(
                        column_names=names,
                        block_size=1 << 22,
                        skip_rows=start,
                        encoding=self.encoding,
                        use_threads=False,
                    ),
                    arrow.ParseOptions(
                        delimiter=self.separator[0],
                        quote_char=step == 1 and '"',
                        escape_char=self.escape or False,
                        ignore_empty_lines=False,
                    ),
                    arrow.ConvertOptions(
                        include_columns=list(set(wanted.values())),
                        column_types=dict.fromkeys(names, pa.string()),
                    ),
                )
                if start + len(table) == self.line_count:
                    return {role: table[name] for role, name in wanted.items()}
        return super().columns(places, start)
