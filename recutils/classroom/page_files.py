"""Naming and saving students' pages, without harm to anything else in the folder."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

MAX_STEM_BYTES = 80
DEVICES = re.compile(r"CON|PRN|AUX|NUL|(COM|LPT)\d", re.IGNORECASE)  # no file on Windows has these names


def file_names(users: Iterable[Any]) -> dict[Any, str]:
    """A file name for each user, in order of name, that is legal and distinct on any common disk."""
    stems = {user: _stem(str(user)) for user in sorted(users, key=lambda user: (_key(str(user)), str(user)))}
    wanted, taken, names = {_key(stem) for stem in stems.values()}, set(), {}
    for user, stem in stems.items():
        if _key(stem) in taken:  # a numbered name must not be one that is somebody's own
            numbered = (f"{stem}-{number}" for number in itertools.count(2))
            stem = next(name for name in numbered if _key(name) not in taken and _key(name) not in wanted)
        taken.add(_key(stem))
        names[user] = f"{stem}.html"
    return names


def replace_pages(folder: Path, pages: dict[str, str]) -> None:
    """Swap our earlier pages for `{file name: page}`. If another file is in the way, change nothing."""
    contents = {name: _sealed(name, page.encode()) for name, page in pages.items()}
    folder.mkdir(parents=True, exist_ok=True)
    ours = {path: _is_our_page(path) for path in sorted(folder.iterdir())}
    needed = {_key(name) for name in pages}
    for path, is_ours in ours.items():
        if not is_ours and _key(path.name) in needed:
            raise FileExistsError(
                f"{path} is in the way of a student's page. write_pages did not write it, or it has been "
                "edited since, so nothing was changed. Move or rename it, or choose another folder."
            )
    for path in filter(ours.get, ours):
        path.unlink()
    for name, content in contents.items():
        with open(folder / name, "xb") as file:
            file.write(content)


def _stem(name: str) -> str:
    """The letters and digits of a name, in any script, joined by hyphens."""
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFKC", name))
    stem = "-".join("".join(letters).split()).encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip("-")
    return f"student-{stem}" if DEVICES.fullmatch(stem) else stem or "student"


def _key(name: str) -> str:
    """Equal for two names that a Windows or macOS disk could take for one."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).upper().casefold())


def _sealed(name: str, page: bytes) -> bytes:
    """The page with a last line that no longer fits if the file is edited or renamed."""
    digest = hashlib.sha256(unicodedata.normalize("NFC", name).encode(errors="replace") + page).hexdigest()
    return page + f"<!-- recutils page {digest} -->\n".encode()


def _is_our_page(path: Path) -> bool:
    if path.suffix != ".html" or path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes()
    return content == _sealed(path.name, content[: -len(_sealed("", b""))])
