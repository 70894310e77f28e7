"""All that our Python takes from beyond the public interfaces of Streamlit and Starlette.

The browser's side is in `static/streamlit.css` and `static/plotly.js`.
"""

from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def this_tab() -> str:
    """Names the browser tab that this run of the page is for."""
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def is_connected(tab: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(tab)


def take_upload(upload: UploadedFile) -> bytes:
    """Streamlit would keep its own copy of every upload for as long as the tab is open."""
    context = get_script_run_ctx()
    assert context is not None
    context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
    return upload.getvalue()


def keep_uploads_in_memory() -> None:
    """Those over 1 MB would otherwise pass through a temporary file."""
    MultiPartParser.spool_max_size = 0
