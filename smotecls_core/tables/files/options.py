"""What users may say about a file. Whatever they leave out is guessed."""

from smotecls_core.validation import Strict

# The visible sheet with the most cells, as recipes of version 1 have it. No sheet has this name.
LARGEST_SHEET = "*"
# Offered on the page. Any other that Python knows may be named too.
COMMON_ENCODINGS = (
    *("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp1257", "cp1258", "cp874", "cp932", "cp949", "cp950", "gb18030", "mac-roman", "cp850"),
)


class Reading(Strict):
    """An option that a file's format has no use for is ignored."""

    sheet: str | None = None
    header: bool | None = None
    encoding: str | None = None


GUESSED = Reading()
