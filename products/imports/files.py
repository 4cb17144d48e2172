"""Opens a file, plain, gzipped or zipped, as the one or more documents in it."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any

from charset_normalizer import from_bytes
from django.conf import settings

from products.errors import InputError
from products.imports import limits

_BLOCK = 1024**2
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1256"]
_TABLES = {".csv", ".tsv", ".txt", ".tab", ".json", ".jsonl", ".ndjson", ".jsonld", ".xlsx"}
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_CUT_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{0,2}\Z")


@dataclass(frozen=True)
class Document:
    """`name` is empty for a file that is its own one document. No `encoding` means a workbook."""

    name: str
    open: Callable[[], IO[bytes]]
    encoding: str | None

    def text(self) -> IO[str]:
        return io.TextIOWrapper(self.open(), self.encoding, newline="")


class _View(io.RawIOBase):
    """Reads a file from its start, and leaves it open."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.file.seek(self.position)
        self.position = self.file.seek(offset, whence)
        return self.position

    def readinto(self, buffer: Any) -> int:
        self.file.seek(self.position)
        data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


@contextmanager
def damage_explained() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile) as error:
        raise InputError(f"The archive is cut short or damaged ({error}).") from error
    except NotImplementedError as error:
        raise InputError(
            "The zip file is packed by a method that cannot be read. Unpack it first."
        ) from error
    except UnicodeError as error:
        raise InputError(
            f"The file is cut short, or mixes encodings ({error}). Save it as UTF-8."
        ) from error


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"The file is larger than {limits.FILE_BYTES // limits.GB} GB. Split it, or compress it."
        )


def _check_unpacked(size: int, packed: int) -> None:
    if size > min(limits.UNPACKED_BYTES, max(packed, _BLOCK // 16) * limits.PACKING_RATIO):
        raise InputError(
            f"The file unpacks to over {limits.UNPACKED_BYTES // limits.GB} GB or {limits.PACKING_RATIO} times its size."
        )


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


@damage_explained()
def documents(file: IO[bytes]) -> list[Document]:
    size = file.seek(0, io.SEEK_END)
    check_size(size)
    plain: Callable[[], IO[bytes]] = lambda: io.BufferedReader(_View(file), 65_536)  # noqa: E731
    magic = plain().read(4)
    if magic.startswith(b"\x1f\x8b"):
        return [_document("", lambda: gzip.GzipFile(fileobj=plain()), size)]  # type: ignore[arg-type, return-value]
    return (
        _members(zipfile.ZipFile(file), plain)
        if magic.startswith(b"PK\x03\x04")
        else [_document("", plain, size)]
    )


def _members(archive: zipfile.ZipFile, whole: Callable[[], IO[bytes]]) -> list[Document]:
    entries = archive.infolist()
    _check_unpacked(sum(e.file_size for e in entries), sum(e.compress_size for e in entries))
    if _is_workbook(archive):
        return [Document("", whole, None)]
    paths = {entry: PurePosixPath(entry.filename) for entry in entries}
    tables = [
        e for e, path in paths.items() if path.suffix.lower() in _TABLES and path.name[0] != "."
    ]
    tables = [entry for entry in tables if paths[entry].stem.lower() not in {"readme", "license"}]
    if not 0 < len(tables) <= limits.ARCHIVE_MEMBERS:
        raise InputError(
            f"A zip file must hold from 1 to {limits.ARCHIVE_MEMBERS} CSV, TSV, JSON or XLSX files."
        )
    if any(entry.flag_bits & 1 for entry in tables):
        raise InputError("The zip file has a password. Unpack it first.")
    return [
        _document(entry.filename, partial(archive.open, entry), entry.compress_size)
        for entry in tables
    ]


def _document(name: str, open_: Callable[[], IO[bytes]], packed: int) -> Document:
    """Reads it through once, so that damage and excess come out before anything is stored."""
    stream, size, sample = open_(), 0, b""
    while block := stream.read(_BLOCK):
        if not size and block.startswith(b"PK\x03\x04"):
            return _packed_workbook(name, open_, packed)
        size += len(block)
        _check_unpacked(size, packed)
        if not sample or (sample.isascii() and not block.isascii()):
            sample = _CUT_CHARACTER.sub(b"", block) if len(block) == _BLOCK else block
    if not sample.strip(b" \t\r\n\xef\xbb\xbf"):
        raise InputError(f"{name or 'The file'} is empty.")
    if sample.startswith(_OLD_WORKBOOK):
        raise InputError(
            "This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV."
        )
    match = from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=0.9, preemptive_behaviour=False
    ).best()
    if (
        not match
        or sample.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff"))
        or _is_binary(str(match)[:4000])
    ):
        raise InputError(f"{name or 'The file'} is binary, not CSV, TSV, JSON or XLSX.")
    is_utf8 = match.encoding == "utf_8" or (match.encoding.startswith("cp") and _is_utf8(sample))
    return Document(name, open_, "utf-8-sig" if is_utf8 else match.encoding)


def _is_utf8(sample: bytes) -> bool:
    """A code page reads any bytes, and would turn every such character to nonsense."""
    text = sample.decode(errors="surrogateescape")
    damaged = len(re.findall("[\udc80-\udcff]", text))
    if damaged and len(re.findall(r"[^\x00-\x7f]", text)) > 5 * damaged:
        raise InputError(
            "The file is UTF-8 with damaged characters, or mixes encodings. Save it again as UTF-8."
        )
    return not damaged


def _is_binary(text: str) -> bool:
    return len(re.findall(r"[\x00-\x08\x0e-\x1a]", text)) > max(3, len(text) // 50)


def _packed_workbook(name: str, open_: Callable[[], IO[bytes]], packed: int) -> Document:
    """It is unpacked to a nameless file, since a workbook is not read from front to back."""
    stream, copy = open_(), TemporaryFile(dir=settings.HOME)  # noqa: SIM115 - goes with its document
    while block := stream.read(_BLOCK):
        _check_unpacked(copy.tell() + copy.write(block), packed)
    if not _is_workbook(archive := zipfile.ZipFile(copy)):
        raise InputError("The file holds an archive inside an archive. Unpack it once.")
    return Document(name, _members(archive, lambda: copy)[0].open, None)
