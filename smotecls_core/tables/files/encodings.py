"""From a text file's bytes to UTF-8."""

import codecs

import charset_normalizer

from smotecls_core.errors import InputError

# In order of preference, where the bytes fit several equally well.
_NARROW = ["utf_8", "cp1252", "cp1251", "cp932", "gb18030"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]


def as_utf8(data: bytes, name: str, encoding: str | None) -> tuple[bytes, str, bool]:
    """The text, the encoding that writes it back, and whether it had a byte order mark."""
    try:
        encoding = codecs.lookup(encoding or _guess(data)).name.removesuffix("-sig")
        if encoding in ("utf-16", "utf-32"):  # these would write this machine's byte order
            encoding += "-be" if data[0] in b"\0\xfe" else "-le"
        text = data.decode(encoding)
        content = data if encoding == "utf-8" else text.encode()
    except UnicodeDecodeError as error:
        if error.end == len(data) and "invalid" not in error.reason:
            fault = "ends in the middle of a character. Copy it again"
        elif b"\0" in data:
            fault = "is binary, and no text. Save it as CSV"
        else:
            line = data.count(b"\n", 0, error.start) + 1
            fault = f"has bytes in line {line:,} that are not {encoding} text. Save it as CSV"
        raise InputError(f"{name!r} {fault}, or name its encoding.") from None
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is no encoding. Name one like utf-8 or cp1250.") from None
    if b"\0" in content:
        raise InputError(f"{name!r} is binary, or text with zero bytes in it. Save it as CSV.")
    return content.removeprefix(codecs.BOM_UTF8), encoding, text.startswith("\ufeff")


def _guess(data: bytes) -> str:
    # Without its last character, so that a file cut short is not taken for another encoding.
    if data.count(b"\0", 0, 10_000) > max(3, data.count(b"\n", 0, 10_000)):
        names, data = _WIDE, data[: len(data) // 2 * 2]
    else:
        names, data = _NARROW, data.rstrip(bytes(range(128, 256)))
    # Tables look like noise to a model of prose, and "charset=" in a cell declares nothing.
    found = charset_normalizer.from_bytes(
        data, cp_isolation=names, threshold=1_000, preemptive_behaviour=False
    )
    best = found.best()
    fits = [m.could_be_from_charset for m in found if m.encoding == "utf_8" or not best < m]  # type: ignore[operator]
    return next((name for name in names if any(name in fit for fit in fits)), names[0])
