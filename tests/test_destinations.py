import pytest

from corpustools.core.errors import InputError
from corpustools.io.destinations import check_destination, open_destination


def write(path, text, command="score", inputs=(), overwrite=False):
    check_destination(path, command, inputs, overwrite)
    with open_destination(path, command) as stream:
        stream.write(text.encode())


@pytest.mark.parametrize("given", ["in", "in/deep/../deep/a.tsv", "in/*/*.tsv", "**/a.*", "i?", "soft", "hard", "~/in"])
def test_an_input_is_never_replaced(tmp_path, monkeypatch, given):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    write(file := tmp_path / "in/deep/a.tsv", "pairs")
    (tmp_path / "soft").symlink_to(file)
    (tmp_path / "hard").hardlink_to(file)
    with pytest.raises(InputError, match="is an input"):
        write(file, "scores", inputs=[given], overwrite=True)


def test_only_a_commands_own_unchanged_file_is_replaced_unasked(tmp_path):
    (file := tmp_path / "a.tsv").touch(0o600)  # as mktemp leaves it
    write(file, "first")
    write(file, "second")
    with pytest.raises(InputError, match="--overwrite"):
        write(file, "pairs", "align")
    file.write_text("edited")
    with pytest.raises(InputError, match="--overwrite"):
        write(file, "third")
    write(file, "third", overwrite=True)
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("third", 0o600)


def test_a_descriptor_that_the_shell_opened_is_appended_to(tmp_path):
    with (tmp_path / "log").open("a") as log:
        print("earlier", file=log, flush=True)
        write(tmp_path / f"/dev/fd/{log.fileno()}", "scores")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"log": "earlier\nscores"}
