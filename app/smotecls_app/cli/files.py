"""Moved to the engine."""

from smotecls_core.tables.files.disk import check_outputs, read_bytes, write_all

__all__ = ["check_outputs", "read_bytes", "write_all"]
