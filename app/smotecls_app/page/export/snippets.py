"""The recipe's run as a command and as Python. Users' text is quoted, so it stays text."""

import re

# Between double quotes, sh, cmd and PowerShell all take the other characters as they are.
_UNQUOTABLE = re.compile(r"[^\w .,;()\[\]{}+=&'@#~-]")


def portable(name: str) -> str:
    """The nearest file name that one command can give in every shell."""
    return _UNQUOTABLE.sub("_", name)


def command_line(source: str, recipe: str, output: str, test: str | None) -> str:
    words = [
        "smotecls resample",
        _quoted(source),
        "--recipe",
        _quoted(recipe),
        "-o",
        _quoted(output),
    ]
    return " ".join(words + (["--test-output", _quoted(test)] if test else []))


def _quoted(name: str) -> str:
    if re.fullmatch(r"\w[\w.-]*", name):
        return name
    # A name that starts with a dash would be read as an option.
    return f'"{"./" * name.startswith("-")}{portable(name)}"'


def python_code(source: str, recipe: str, output: str, test: str | None, folder: bool) -> str:
    function = "resample_folder" if folder else "resample_file"
    arguments = [repr(source), repr(output), f"recipe={recipe!r}"]
    arguments += [f"test_output={test!r}"] if test else []
    return f"from smotecls_core import {function}\n\n{function}({', '.join(arguments)})"
