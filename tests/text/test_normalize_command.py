import polars as pl
import pytest

from corpustools.api import clean
from corpustools.core.errors import InputError
from corpustools.tools.normalize import normalize_file


def test_each_line_of_stdin_gives_one_line(cli):
    run = cli("normalize", "--lang", "English", input="Mr Tetteh\u2028can&#39;t come.\r\n\nOK")
    assert (run.returncode, run.stdout) == (0, "mister tetteh cannot come.\n\nok\n")


def test_a_file_is_normalized_as_the_dataset_was(samples, tmp_path):
    clean(samples / "news.en-am.tsv", tmp_path / "out", src="en", tgt="am", adequacy="off")
    default, normalized = (
        pl.read_parquet(tmp_path / f"out/data/{variant}/*.parquet")["translation"].struct.field("am").to_list()
        for variant in ("default", "normalized")
    )
    (tmp_path / "text.am").write_text("\n".join(default), "utf-16")
    assert list(normalize_file(tmp_path / "text.am", "am", homophones=tmp_path / "out")) == normalized != default


def test_the_table_is_the_standard_one_unless_counting_is_asked_for(tmp_path):
    (tmp_path / "a.txt").write_text("ፀደይ ፀጉር ጸሎት\n", "utf-8")
    assert list(normalize_file(tmp_path / "a.txt", "am")) == ["ጸደይ ጸጉር ጸሎት"]
    assert list(normalize_file(tmp_path / "a.txt", "am", homophones="counted")) == ["ፀደይ ፀጉር ፀሎት"]


def test_bad_bytes_are_refused_with_their_line(tmp_path):
    (tmp_path / "a.txt").write_bytes("ሰላም ነው\n".encode() + b"a\xff\n")
    with pytest.raises(InputError, match=r"a\.txt, line 2"):
        list(normalize_file(tmp_path / "a.txt", "am"))
