import errno
import os
import signal
import tempfile

import pytest

from smotecls_core.errors import InputError
from smotecls_core.tables.files import xlsx
from smotecls_core.tables.files.disk import check_outputs, write_all
from smotecls_core.tables.files.reading import read_table
from tests.tables.pipeline import writer_of


def test_two_names_for_one_file_are_refused(tmp_path):
    (tmp_path / "link.csv").symlink_to("b.csv")
    with pytest.raises(InputError, match="another output"):
        write_all({tmp_path / "b.csv": print, tmp_path / "link.csv": print})


def test_a_place_that_takes_no_file_is_refused_before_the_work(tmp_path):
    (tmp_path / "b.csv").symlink_to("gone/b.csv")
    with pytest.raises(InputError, match=r"Cannot write .*b\.csv"):
        check_outputs([tmp_path / "b.csv"], [])


@pytest.mark.parametrize("in_memory_cells", [0, 100])
def test_a_failed_workbook_names_the_output_and_leaves_nothing(
    tmp_path, monkeypatch, in_memory_cells
):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    table = read_table(b"a,y\n1,p\n2,q\n", "t.csv")
    monkeypatch.setattr(xlsx, "IN_MEMORY_CELLS", in_memory_cells)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("zipfile.ZipFile.open", fail)
    writers = {
        tmp_path / f"out{suffix}": lambda out, s=suffix: writer_of(table).write(
            [table.cells], s, out
        )
        for suffix in (".csv", ".xlsx")
    }
    with pytest.raises(InputError, match=r"out\.xlsx: No space"):
        write_all(writers)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no hang-up")
def test_a_hang_up_leaves_no_draft(tmp_path):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with pytest.raises(SystemExit):
        write_all({tmp_path / "out.csv": lambda _: signal.raise_signal(signal.SIGHUP)})
    assert signal.signal(signal.SIGHUP, before) == signal.SIG_DFL
    assert not list(tmp_path.iterdir())
