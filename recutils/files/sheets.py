"""Every format as the same thing: a sheet of text cells. A workbook or a zip holds several."""

import ast
import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from .sources import DAMAGE, MAX_LINE_BYTES, File, Opener, bare_name, on_disk, scan, unpacked

HEAD_ROWS = 200
MAX_NESTING = 100
LIST_SEPARATOR = "\x1f"  # between the entries of a JSON list, once it is a cell


class WrongLayout(ValueError):
    """The sheet is not the kind that the reader reads, as opposed to having a fault in it."""


class Sheet:
    """Rows of cells. Formats fill in `raw_rows`, and may have a faster way to `columns`."""

    header_rows = 0  # rows that we put on top, which the file does not have

    def __init__(self, name: str, source: Any) -> None:
        self.name, self.source = name, source
        self.notes: list[str] = []

    def raw_rows(self) -> Iterator[list[Any]]:
        return iter(self.source.to_python(skip_empty_area=False))

    def rows(self, limit: int | None = None) -> list[list[str]]:
        rows = [[as_text(cell).strip() for cell in row] for row in islice(self.raw_rows(), limit)]
        if not any(map(any, rows)):
            raise WrongLayout(f"{self.name} is empty.")
        width = max(map(len, rows))
        return [row + [""] * (width - len(row)) for row in rows]

    @cached_property
    def head(self) -> list[list[str]]:
        return self.rows(HEAD_ROWS)

    def columns(self, places: dict[str, int], start: int) -> dict[str, pa.ChunkedArray]:
        """Some columns, from row `start` on. The others are never held."""
        rows, chunks = islice(self.raw_rows(), start, None), dict[str, list]((role, []) for role in places)
        picked = ([as_text(row[at]) if at < len(row) else "" for at in places.values()] for row in rows)
        while batch := list(islice(picked, 20_000)):
            for role, cells in zip(places, zip(*batch, strict=True), strict=True):
                chunks[role].append(pa.array(cells, pa.string()))
        return {role: pa.chunked_array(chunks[role], pa.string()) for role in places}

    def fault(self, row: int, column: str, problem: str) -> ValueError:
        return ValueError(f'{self.name}, row {row + 1 - self.header_rows}, column "{column}": {problem}')

    def note_rows(self, count: int, which: str) -> None:
        if count:
            self.notes.append(f"dropped {count:,} {'row' if count == 1 else 'rows'} {which}.")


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
        """The one that gives most rows the same width. `csv.Sniffer` is misled by titles and decimal commas."""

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
            number, width = 0, 0
            try:
                for number, row in enumerate(
                    csv.reader(trimmed, strict=True, skipinitialspace=True, **dialect), 1
                ):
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
        if not any(f'{self.separator} "' in line for line in self.sample):
            with suppress(pa.ArrowInvalid), self.source() as stream:
                table = arrow.read_csv(
                    stream,
                    arrow.ReadOptions(
                        column_names=names, skip_rows=start, encoding=self.encoding, use_threads=False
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
            level = [parsed := ast.literal_eval(text) if text.startswith("{'") else json.loads(text)]
            for _ in range(MAX_NESTING + 1):
                if not (nested := [value for value in level if isinstance(value, dict | list | tuple)]):
                    return parsed
                level = [
                    inner for value in nested for inner in (value.values() if type(value) is dict else value)
                ]
            raise RecursionError
        except (RecursionError, MemoryError):
            problem = f"nested deeper than the limit of {MAX_NESTING} levels"
        except (ValueError, SyntaxError, TypeError) as error:
            problem = f"not a whole JSON record ({error})"
        raise ValueError(f"{self.name}, line {number}: {problem}.")


class Parquet(Sheet):
    header_rows = 1

    def raw_rows(self) -> Iterator[list[Any]]:
        yield self.source.schema_arrow.names
        for batch in self.source.iter_batches(HEAD_ROWS):
            yield from (list(record.values()) for record in batch.to_pylist())

    def columns(self, places: dict[str, int], start: int) -> dict[str, pa.ChunkedArray]:
        names = self.source.schema_arrow.names
        table = self.source.read(list({names[at] for at in places.values()}))
        with suppress(pa.ArrowNotImplementedError):  # lists
            return {role: table[names[at]].cast(pa.string()).fill_null("") for role, at in places.items()}
        return super().columns(places, start)


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | tuple):
        return LIST_SEPARATOR.join(map(as_text, cell))
    if isinstance(cell, float) and cell.is_integer():  # a workbook holds the id 12 as 12.0
        return str(int(cell))
    return "" if cell is None else str(cell)


def read_sheet(
    file: File, sheet: str | None, read: Callable[[Sheet], pd.DataFrame], usual: str
) -> pd.DataFrame:
    """Apply `read` to the one sheet of a file that it suits. In a zip, names like `usual` come first."""
    name, suited, refusals = bare_name(file), dict[str, Any](), []
    try:
        with on_disk(file) as path:
            parts = _parts(name, path)
            if sheet is not None and sheet not in parts:
                raise ValueError(f"{name} has no sheet {sheet!r}. Its sheets: {list(filter(None, parts))}.")
            likely = [part for part in parts if re.search(rf"(^|[/-])({usual})$", part, re.I)]
            for part in [sheet] if sheet is not None else likely or parts:
                try:
                    opened = parts[part]()
                    suited[part] = read(opened), opened.notes
                except WrongLayout as refusal:
                    refusals.append(str(refusal))
    except (*DAMAGE, pa.ArrowException, UnicodeError) as error:
        raise ValueError(f"{name} is damaged or cut short ({error}). Save or download it again.") from None
    if len(suited) != 1:
        several = f"{name} has data in each of {list(suited)}. Choose one with sheet=."
        raise ValueError(several if suited else "\n".join(refusals) or f"{name} is empty.")
    [(part, (table, notes))] = suited.items()
    for note in [f'read "{part}".'] * (len(parts) > 1 and sheet is None) + notes:
        print(f"{name}: {note}")
    return table


def _parts(name: str, path: Path) -> dict[str, Callable[[], Sheet]]:
    with open(path, "rb") as stream:
        magic = stream.read(4)
    if magic == b"PK\x03\x04":
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(members):
            data = [
                member
                for member in members
                if not re.search(r"/$|(^|/)(\.|__MACOSX|readme|licen)", member, re.I)
            ]
            return {
                m: partial(_open, f"{name} ({m})", partial(zipfile.Path(path, m).open, "rb")) for m in data
            }
    elif magic != b"\xd0\xcf\x11\xe0":  # .xls
        return {"": partial(_open, name, partial(open, path, "rb"))}

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        tabs = {tab: book.get_sheet_by_name(tab) for tab in book.sheet_names}
    except CalamineError as error:
        raise ValueError(f"{name} is a damaged or locked workbook ({error}). Save it again.") from None
    return {tab: partial(Sheet, f"{name} ({tab})" if len(tabs) > 1 else name, tabs[tab]) for tab in tabs}


def _open(name: str, packed: Opener) -> Sheet:
    opener = partial(unpacked, packed)
    with opener() as stream:
        if stream.read(4) == b"PAR1":
            from pyarrow.parquet import ParquetFile

            return Parquet(name, ParquetFile(pa.BufferReader(b"PAR1" + stream.read())))
    text = Delimited(name, opener)
    return Records(name, text) if re.match(r"\s*(\[\s*)?\{", "".join(text.sample[:2])) else text
