"""Writing a file so that it appears whole or not at all."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from toolkit.errors import DealsError, InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` if the block succeeds.

    The draft has a folder of its own, where the block may keep other scratch files.
    """
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".deals-", dir=target.parent)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    with scratch as folder:
        draft = Path(folder, "draft")
        try:
            yield draft
            draft.replace(target)
        except OSError as error:
            raise DealsError(f"cannot write {path}: {error.strerror or error}") from error


def write_text(text: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def check_suffix(path: Path, suffixes: Collection[str]) -> str:
    """The suffix that names a file's format, in lower case."""
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"cannot tell the format of {path}: end it in {', '.join(suffixes)}")
    return suffix
