import re

import pytest

from smotecls_app.routes import STATIC


@pytest.mark.parametrize(
    ("names", "home"),
    [
        (r"data-test|dataset\.test", "streamlit.css"),
        (r"_fullLayout|nsewdrag", "plotly.js"),
        (r"streamlit\.(runtime|web|elements)|import runtime|formparsers", "private.py"),
    ],
)
def test_private_names_stand_in_one_file_each(names, home):
    files = [path for path in STATIC.parent.rglob("*") if path.suffix in (".py", ".js", ".css")]
    assert [path.name for path in files if re.search(names, path.read_text())] == [home]
