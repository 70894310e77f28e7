"""A download button whose file matches the screen.

The click travels behind every earlier change, and the run that sees it starts writing. The browser
follows the work, and fetches the file, through `routes.py`.
"""

import io
import re
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from smotecls_app.jobs import Job
from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import State
from smotecls_core.progress import Progress


def file_name(state: State, part: str, suffix: str) -> str:
    """After the table's own name, in characters that every system and shell takes."""
    assert state.table is not None
    stem = re.sub(r"(\.[a-z]{2,7})?(\.gz)?$", "", state.table.name, flags=re.I)
    return re.sub(r"[^\w. -]", "_", f"{stem}-{part}") + suffix


def download(
    state: State,
    label: str,
    name: str,
    write: Callable[[BinaryIO], object],
    *,
    key: str,
    primary: bool = False,
    disabled: bool = False,
) -> None:
    """`write` runs on a click, in a thread that must not call Streamlit.

    Its `InputError` is shown under the button, which is as wide as its container.
    """
    visit = state.visit
    data = {
        "work": visit.key,
        "label": label,
        "name": name,
        "primary": primary,
        "disabled": disabled,
    }
    ticket = mount("download", data, f"download-{key}", on_ticket_change=lambda: None).get("ticket")
    if not ticket or not state.is_new(ticket):
        return
    for earlier, job in list(visit.downloads.items()):
        if job.key == key:
            job.cancel()
            visit.downloads.pop(earlier, None)

    def build(progress: Progress) -> memoryview:
        progress(0, "Making the file")
        write(out := _Watched(progress))
        return out.getbuffer()

    job = visit.downloads[ticket] = Job(key, build, visit.idle_seconds)
    threading.Thread(target=job.run, daemon=True).start()


class _Watched(io.BytesIO):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def write(self, data: Any) -> int:
        self._progress(0, f"Written {self.tell() / 1e6:,.1f} MB")
        return super().write(data)
