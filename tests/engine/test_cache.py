"""With stand-ins for compiled files. `test_product` damages real ones."""

import threading
import time

import pytest
from filelock import FileLock

from toolkit.engine import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "_POLL_SECONDS", 0.01)
    names = "a.nbi", "a.1.nbc"
    cache.load("solver", lambda: [(tmp_path / name).write_bytes(b"code") for name in names])
    return tmp_path


def files_found(folder):
    found = []
    cache.load("solver", lambda: found.extend(sorted(path.name for path in folder.glob("*.nb?"))))
    return found


def test_sound_files_are_kept_without_a_word(folder, capsys):
    assert files_found(folder) == ["a.1.nbc", "a.nbi"]
    assert not capsys.readouterr().err


@pytest.mark.parametrize("content", [b"", b"co", b"cqde"])
def test_a_damaged_file_is_discarded_once(folder, capsys, content):
    (folder / "a.1.nbc").write_bytes(content)
    assert files_found(folder) == files_found(folder) == ["a.nbi"]
    assert capsys.readouterr().err.count("is damaged") == 1


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[1]", b"7"])
def test_without_readable_checksums_nothing_is_trusted(folder, capsys, content):
    (folder / "checksums").write_bytes(content)
    assert files_found(folder) == []
    assert "is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("is_compiling", [True, False])
def test_waiting_for_a_compilation_is_said(folder, capsys, is_compiling):
    waiter = threading.Thread(target=files_found, args=(folder,))
    with FileLock(folder / "lock"):
        if is_compiling:
            (folder / "compiling").touch()
        waiter.start()
        time.sleep(0.3)
    waiter.join()
    assert capsys.readouterr().err.count("Waiting for another process") == is_compiling
