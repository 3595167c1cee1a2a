import pytest

from toolkit.errors import DealsError, InputError
from toolkit.formats.files import replacing, write_text


def test_a_file_is_replaced_and_its_folders_made(tmp_path):
    path = tmp_path / "new" / "list.txt"
    write_text("old\n", path)
    write_text("♠\n", path)
    assert path.read_bytes() == "♠\n".encode()
    assert list(path.parent.iterdir()) == [path]


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    write_text("old", path := tmp_path / "list.txt")
    with pytest.raises(DealsError, match=r"list\.txt: No space"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="not a regular file"):
        write_text("text", tmp_path)
