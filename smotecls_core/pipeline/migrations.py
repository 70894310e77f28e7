"""Stored recipes, brought up to the current version."""

from typing import Annotated, Any

from pydantic import Field

from smotecls_core.tables.files.options import LARGEST_SHEET
from smotecls_core.validation import Strict

VERSION = 2

_RowNumbers = tuple[Annotated[int, Field(ge=1, lt=2**31)], ...]


class _PinnedRows(Strict):
    file_sha256: str
    keep: _RowNumbers = ()
    drop: _RowNumbers = ()


class _Version1(Strict):
    pins: _PinnedRows | None


def migrated(values: dict[str, Any]) -> dict[str, Any]:
    return _from_version_1(values) if values["version"] == 1 else values


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """What version 1 did without being asked is now spelled out."""
    new = {"oversampler": "smote", "sheet": LARGEST_SHEET, "header": True, **old, "version": 2}
    pins = _Version1.of(pins=new.pop("pins", None)).pins
    if pins and (pins.keep or pins.drop):
        rows = [
            {"row": row, "action": action}
            for action, numbers in (("keep", pins.keep), ("drop", pins.drop))
            for row in numbers
        ]
        new["decisions"] = [{"file_sha256": pins.file_sha256, "rows": rows}]
    return new
