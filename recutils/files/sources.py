"""From a path or a URL to bytes: downloading, unpacking, and one look through the text."""

import codecs
import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote, urlsplit

File = str | Path
Opener = Callable[[], Any]  # gives a fresh stream of bytes

MAX_LINE_BYTES = 8_000_000
ENCODINGS = ["utf_8", "cp1252", "cp1251", "cp932", "gb18030", "cp949", "cp1250"]  # ties go to the earlier
WEB_PAGE = re.compile(rb"[^\w{]*<(!doctype|!--|\?xml|html|head|body|meta|script|table)", re.I)
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)


class WrongLayout(ValueError):
    """The sheet is not the kind that the reader reads, as opposed to having a fault in it."""


def is_url(file: File) -> bool:
    return str(file).lower().startswith(("http://", "https://"))


def bare_name(file: File) -> str:
    return Path(unquote(urlsplit(str(file)).path) if is_url(file) else file).name or "The download"


def download(url: str, target: Path) -> None:
    """Save `url` as `target`, which appears only if the whole of a data file arrived."""
    import pooch

    def fetch_and_check(url: str, draft: str, _: Any) -> None:
        pooch.HTTPDownloader(progressbar=True, timeout=30)(url, draft, None)
        with unpacked(partial(open, draft, "rb")) as stream:
            if not (start := stream.read(1000)):
                raise ValueError("the answer was empty")
            refuse_web_page(target.name, start)
            while stream.read(1 << 20):  # gzip checks its sum at the end
                pass

    logger = pooch.get_logger()
    was_disabled, logger.disabled = logger.disabled, True  # it would print paths and ask for a hash
    try:
        pooch.retrieve(url, None, target.name, target.parent, downloader=fetch_and_check)
    except (OSError, ValueError, *DAMAGE) as error:
        raise ConnectionError(f"Could not download {url}: {error}") from None
    finally:
        logger.disabled = was_disabled


@contextmanager
def on_disk(file: File) -> Iterator[Path]:
    if not isinstance(file, File):
        raise TypeError(f"Expected the path or URL of a file, not a {type(file).__name__}.")
    if is_url(file):  # never cached: a published survey grows
        with TemporaryDirectory() as folder:
            path = Path(folder, re.sub(r"[^\w.-]|^\.", "_", bare_name(file)))
            download(str(file), path)
            yield path
    elif (path := Path(file).expanduser()).is_file():
        yield path
    else:
        raise FileNotFoundError(
            f"{file} is a folder. Name a file in it." if path.is_dir() else f"No file {file}."
        )


@contextmanager
def unpacked(opener: Opener) -> Iterator[Any]:
    with opener() as stream:
        yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f\x8b") else stream


def refuse_web_page(name: str, start: bytes) -> None:
    if WEB_PAGE.match(start.replace(b"\0", b"")):
        raise ValueError(f"{name} is a web page, not data. Use the site's Download or Raw link.")


def scan(name: str, opener: Opener) -> tuple[str, int]:
    """The encoding of a text file and its number of lines."""
    lines, accented = 0, b""
    with opener() as stream:
        start = last = stream.read(1000)
        refuse_web_page(name, start)
        stream.seek(0)
        while block := stream.read(1 << 16):
            rest = stream.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES and b"\r" not in rest:
                raise ValueError(f"{name} has a line longer than the limit of {MAX_LINE_BYTES:,} bytes.")
            last = block + rest
            lines += last.count(b"\n")
            if len(accented) < 2000 and not last.isascii():
                accented += b"\n".join(line for line in last.splitlines() if not line.isascii()) + b"\n"
    lines += not last.endswith(b"\n")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16", lines
    if b"\0" in start:
        raise WrongLayout(f"{name} is not text, a workbook, Parquet, gzip or zip. Save it as CSV.")
    return _encoding_of(accented) if accented else "utf_8", lines


def _encoding_of(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    fits = from_bytes(sample, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    mess = {name: fit.chaos for fit in fits for name in fit.could_be_from_charset}
    return "utf_8" if "utf_8" in mess else min(ENCODINGS, key=lambda name: mess.get(name, 99))
