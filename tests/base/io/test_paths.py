"""Paths, by the rules of R on each system."""

import gzip
import sys

import pandas as pd
import pytest

import pyglmr as r
from pyglmr.base.io import paths
from pyglmr.core import safe_writes


@pytest.fixture
def windows(monkeypatch):
    for module in (safe_writes, paths):
        monkeypatch.setattr(module, "is_windows", lambda: True)


@pytest.mark.parametrize(
    ("path", "folder", "name"),
    [
        ("D:\\données\\2024\\d.csv", "D:/données/2024", "d.csv"),
        ("C:/a\\b\\", "C:/a", "b"),
        ("D:\\d.csv", "D:/", "d.csv"),
        ("\\\\server\\share\\d.csv", "\\\\server/share", "d.csv"),
        ("d.csv", ".", "d.csv"),
    ],
)
def test_a_backslash_separates_on_windows(windows, path, folder, name):
    assert (r.dirname(path), r.basename(path)) == (folder, name)


@pytest.mark.skipif(sys.platform == "win32", reason="the rule of other systems")
def test_a_backslash_is_a_character_elsewhere():
    assert (r.dirname("a\\b"), r.basename("a\\b")) == (".", "a\\b")


def test_only_a_root_ends_in_a_separator_on_windows(windows):
    assert list(r.file_path(["D:\\data", "D:", ""], "")) == ["D:\\data", "D:/", "/"]


def test_the_home_folder_is_documents_on_windows(windows, monkeypatch, tmp_path):
    for name in ("R_USER", "HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(safe_writes.Path, "home", lambda: tmp_path)
    (tmp_path / "Documents").mkdir()
    r.write_csv(pd.DataFrame({"x": [1]}), "~\\d.csv", row_names=False)
    assert (tmp_path / "Documents" / "d.csv").exists()
    assert list(r.read_csv("~/d.csv")["x"]) == [1]
    assert r.dirname("~/d.csv") == (tmp_path / "Documents").as_posix()


def test_lines_end_as_the_system_ends_them(monkeypatch, tmp_path):
    monkeypatch.setattr(safe_writes.os, "linesep", "\r\n")
    r.write_csv(pd.DataFrame({"x": [1]}), tmp_path / "d.csv", row_names=False)
    assert (tmp_path / "d.csv").read_bytes() == b'"x"\r\n1\r\n'


def test_a_draft_is_on_the_drive_of_its_target(tmp_path):
    with safe_writes.replace_atomically(tmp_path / "d.csv") as draft:
        draft.write_text("x")
        assert draft.is_relative_to(tmp_path.resolve())


def test_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    r.write_lines("x", "~$d.csv")
    assert list(r.list_files()) == ["~$d.csv"]


def test_gzfile_packs_what_is_written(tmp_path):
    r.write_csv(pd.DataFrame({"x": [1]}), r.gzfile(tmp_path / "d.gz"), row_names=False)
    assert gzip.decompress((tmp_path / "d.gz").read_bytes()).split() == [b'"x"', b"1"]


@pytest.mark.parametrize("name", ["", ".", "..", "~"])
def test_unlink_spares_the_working_and_home_folders(tmp_path, monkeypatch, name):
    (inner := tmp_path / "outer" / "inner").mkdir(parents=True)
    (inner / "kept").touch()
    monkeypatch.chdir(inner)
    for variable in ("HOME", "R_USER"):
        monkeypatch.setenv(variable, str(inner))
    r.unlink(name, recursive=True)
    assert (inner / "kept").exists()
