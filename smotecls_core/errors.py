"""The two ways in which work stops on purpose."""


class InputError(ValueError):
    """Bad data or settings. The message is one plain line that says what to do."""


class Cancelled(Exception):
    """Raised by a progress listener to stop the work that reports to it."""
