"""Immutable settings, and our own words for what is wrong with them."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from smotecls_core.errors import InputError

# By pydantic's error type, or its first word.
_EXPECTED = {
    "literal_error": "{expected}",
    "enum": "{expected}",
    "greater_than": "above {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than": "below {lt:,}",
    "less_than_equal": "at most {le:,.10g}",
    "too_long": "at most {max_length} values",
    "too_short": "at least {min_length} values",
    "missing": "a longer list",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list",
    "dict": "a mapping",
    "model": "a mapping",
}


class Strict(BaseModel):
    """Immutable options that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def of(cls, /, **values: Any) -> Self:
        """Like the constructor, but a bad value is an `InputError` of one line."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise InputError(_explained(error.errors(), values)) from None

    def replace(self, **changes: Any) -> Self:
        return self.of(**{**dict(self), **changes})


def _explained(errors: list[Any], values: dict[str, Any]) -> str:
    errors = [error for error in errors if error["loc"][:1] == errors[0]["loc"][:1]]
    # Of a union's members, those that got furthest into the value say most about it.
    path = max((_path(error["loc"], values) for error in errors), key=len)
    errors = [error for error in errors if _path(error["loc"], values) == path]
    first, name = errors[0], ".".join(map(str, path))
    if first["type"] == "extra_forbidden":
        return f"Unknown setting {name!r}. Remove it."
    if first["type"] == "missing" and isinstance(first["loc"][-1], str):
        return f"The setting {'.'.join(filter(None, (name, first['loc'][-1])))} is missing. Add it."
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    kinds = [(e["type"], e.get("ctx", {})) for e in errors]
    wanted = dict.fromkeys(
        _EXPECTED.get(kind, _EXPECTED.get(kind.split("_")[0], "another value")).format(**context)
        for kind, context in kinds
    )
    return f"Bad value for {name}: {first['input']!r:.60}. Give {' or '.join(wanted)}."


def _path(location: tuple[Any, ...], value: Any) -> list[Any]:
    """The keys that lead to the value. Pydantic's location also names the union members tried."""
    path = []
    for key in location:
        if isinstance(value, dict) and key in value:
            path.append(key)
            value = value[key]
    return path
