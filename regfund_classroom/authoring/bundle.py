"""The cell that lets a notebook run alone: it carries the helpers, the checks and the data."""

import base64
import io
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import regfund_helpers

from .outline import Cell

# Each line that does anything names one of these, and the grader leaves all such lines out.
MACHINERY = ("_regfund_bundle", "_regfund_folder")
TITLE = "# @title Run this cell first. It unpacks the {} and the data, and installs nothing.\n"
UNPACKING = """import base64, io, runpy, tempfile, zipfile

_regfund_folder = tempfile.mkdtemp(prefix="regfund-")
_regfund_bundle = "{}"
zipfile.ZipFile(io.BytesIO(base64.b64decode(_regfund_bundle))).extractall(_regfund_folder)
_regfund_bundle = runpy.run_path(_regfund_folder + "/unpack.py")"""
SOURCE = TITLE.format("checks") + UNPACKING


def cell(name: str, check_file: str, attached: Mapping[str, bytes]) -> Cell:
    return _cell(SOURCE, {f"{name}.checks.json": check_file.encode()} | _data(name, attached))


def chapter_cell(name: str, attached: Mapping[str, bytes]) -> Cell:
    return _cell(TITLE.format("helpers") + UNPACKING, _data(name, attached))


def without_machinery(source: str) -> str:
    """A student's copy of that cell is never trusted. What they have added to it is kept."""
    if "_regfund_" not in source:
        return source
    lines = source.split("\n")
    return "\n".join("" if any(name in line for name in MACHINERY) else line for line in lines)


def package(folder: Path) -> dict[str, bytes]:
    """A package's own files, without the course that a wheel carries inside it."""
    paths = (file.relative_to(folder.parent) for file in folder.rglob("*") if file.is_file())
    wanted = (path for path in paths if not {"__pycache__", "course"} & set(path.parts))
    return {path.as_posix(): (folder.parent / path).read_bytes() for path in sorted(wanted)}


def zipped(
    files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED, added_to: bytes = b""
) -> bytes:
    file = io.BytesIO(added_to)
    with zipfile.ZipFile(file, "a") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions of a zip from Windows are ignored.
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, method)
    return file.getvalue()


def _cell(source: str, files: Mapping[str, bytes]) -> Cell:
    packed = base64.b64encode(zipped(files, zipfile.ZIP_LZMA, added_to=_helpers())).decode()
    return Cell("code", source.format(packed), "set-up", folded=True)


def _data(name: str, attached: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"data/{name}/{file}": content for file, content in attached.items()}


@cache
def _helpers() -> bytes:
    """Packed once, for all of a book's notebooks."""
    unpack = {"unpack.py": (Path(__file__).parent / "templates/unpack.py").read_bytes()}
    return zipped(package(Path(regfund_helpers.__file__).parent) | unpack, zipfile.ZIP_LZMA)
