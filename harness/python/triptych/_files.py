"""Arrays and sources as files, for the worker process to read."""

import fcntl
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Contents = Mapping[str, str | NDArray[Any]]  # by the file's name


def digest_of(contents: Contents) -> str:
    digest = hashlib.sha256()
    for name, content in contents.items():
        if isinstance(content, str):
            digest.update(repr((name, content)).encode(errors="backslashreplace"))
        else:
            digest.update(repr((name, content.dtype.str, content.shape)).encode())
            digest.update(np.ascontiguousarray(content).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()[:16]


def write_whole(path: Path, content: str | NDArray[Any]) -> None:
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        if isinstance(content, str):
            draft.write(content.encode())
        else:
            np.save(draft, content)
    Path(draft.name).replace(path)


def lock_folder(folder: Path) -> int:
    """Makes it, and shares its lock. Its last user may be removing it meanwhile."""
    while True:
        folder.mkdir(mode=0o700, exist_ok=True)
        with suppress(FileNotFoundError):
            descriptor = os.open(folder, os.O_RDONLY)
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            if os.fstat(descriptor).st_nlink > 0:
                return descriptor
            os.close(descriptor)


@contextmanager
def saved(contents: Contents) -> Iterator[Path]:
    """A folder with these files, which its last user removes.

    Its name follows from its contents, so that a repeated request resumes.
    """
    folder = _core.cache_folder("inputs") / digest_of(contents)
    descriptor = lock_folder(folder)
    try:
        for name, content in contents.items():
            if not (folder / name).exists():
                write_whole(folder / name, content)
        yield folder
    except ValueError as error:
        # The caller knows nothing of these files, and they are about to go.
        place = re.escape(f"{folder}/") + r"(problem\.toml: (line \d+: )?)?"
        raise ValueError(re.sub(place, "", str(error))) from None
    finally:
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder, ignore_errors=True)
        os.close(descriptor)
