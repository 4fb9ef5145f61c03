import pytest

from corpustools import InputError
from corpustools.tools import align as documents
from corpustools.tools.align import align

OPTIONS = {"src": "fr", "tgt": "bm"}
FLAGS = ["--src", "fr", "--tgt", "bm"]


@pytest.fixture
def leaflet(samples):
    return samples / "leaflet.fr.txt", samples / "leaflet.bm.txt"


def save(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_running_text(leaflet):
    beads = align(*leaflet, **OPTIONS)
    assert beads["source_sentences"].list.len().to_list() == [1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 1]
    assert beads["source", "target"].row(-1) == ("Merci !", "I ni ce!")


def test_pages_and_files_as_windows_saves_them_give_the_same_pairs(leaflet, tmp_path):
    french, bambara = (path.read_text("utf-8") for path in leaflet)
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in french.split("\n\n"))
    page = save(tmp_path / "a.html", f"<html><body><nav>Menu</nav><article>{paragraphs}</article></body></html>")
    text = save(tmp_path / "b.txt", bambara.replace("\n", "\r\n"), "utf-16")
    assert align(page, text, **OPTIONS).drop("document").equals(align(*leaflet, **OPTIONS).drop("document"))


def test_the_word_tables_find_the_sentence_that_a_short_translation_lacks(cli, leaflet, tmp_path):
    target = save(tmp_path / "b.txt", leaflet[1].read_text("utf-8").replace("Ji saniman min. ", ""))
    wanted = align(*leaflet, **OPTIONS)["source", "target"].rows()
    wanted[2] = ("Bois de l'eau propre.", "")
    assert align(leaflet[0], target, **OPTIONS)["source", "target"].rows() == wanted

    without = cli("align", leaflet[0], target, *FLAGS, "--no-word-tables")
    rows = [tuple(line.split("\t")[:2]) for line in without.stdout.splitlines()[1:]]
    assert rows[0] == wanted[0]
    assert wanted[2] not in rows


def test_indices_count_blank_lines(cli, tmp_path):
    source = save(tmp_path / "a", "Merci.\n\nBois de l'eau propre.\nIl faut aller au centre de santé.\n")
    target = save(tmp_path / "b", "I ni ce.\nJi saniman min, a ka kan ka taa dɔgɔtɔrɔso la.")
    result = cli("align", source, target, *FLAGS, "--split", "lines", "--format", "indices")
    assert result.stdout == "[0]:[0]\n[1]:[]\n[2, 3]:[1]\n"


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.csv", "pairs.jsonl", "pairs.parquet"])
def test_clean_reads_the_pairs_and_lone_sentences(name, cli, ledger_of, tmp_path):
    source = save(tmp_path / "a.txt", '"Merci !"\n"Bois de l\'eau propre, dit-il.\n' + "Sans traduction, " * 20)
    target = save(tmp_path / "b.txt", '"I ni ce!"\nA ko: "Ji saniman min."')
    assert cli("align", source, target, *FLAGS, "--split", "lines", "-o", tmp_path / name).returncode == 0
    ledger = ledger_of([tmp_path / name], **OPTIONS)
    assert ledger["source", "target"].equals(align(source, target, "lines", **OPTIONS)["source", "target"])
    assert ledger["reason"].to_list() == [None, None, "no_partner"]
    assert "confidence" in ledger


def test_folders_are_paired_by_name(leaflet, tmp_path, caplog):
    names = [["a.txt", "sub/b.fr.txt", "c1.txt", "only.txt", ".hidden"], ["a.txt", "sub/B_bam.txt", "c2.txt"]]
    for folder, path, files in zip(("one", "two"), leaflet, names, strict=True):
        save(tmp_path / folder / "empty.txt", "")
        for name in files:
            save(tmp_path / folder / name, path.read_text("utf-8"))
    beads = align(tmp_path / "one", tmp_path / "two", **OPTIONS)
    assert beads["document"].unique(maintain_order=True).to_list() == ["a.txt", "sub/b.fr.txt"]
    for name in ("c1.txt has no partner", "c2.txt has no partner", "only.txt has no partner", "empty.txt is empty"):
        assert name in caplog.text
    assert "hidden" not in caplog.text


def test_one_folder_with_both_languages(leaflet, tmp_path, caplog):
    for path in leaflet:
        save(tmp_path / path.name, path.read_text("utf-8"))
    save(tmp_path / "notes.txt", "Rien.")
    assert align(tmp_path, tmp_path, **OPTIONS).equals(align(*leaflet, **OPTIONS))
    assert "notes.txt" in caplog.text


def test_documents_that_are_not_translations_are_refused(tmp_path):
    english = save(tmp_path / "a.txt", "The bridge is closed. A nurse comes on Mondays. Nobody has seen the goats.")
    french = save(tmp_path / "b.txt", "Le sucre coûte cher. Il a plu toute la nuit. Mon frère apprend la couture.")
    with pytest.raises(InputError, match="seem to be unrelated"):
        align(english, french, src="en", tgt="fr")
    assert align(english, french, src="en", tgt="fr", skip=["not_translation"]).height == 6


def test_bad_usage(leaflet, tmp_path, monkeypatch):
    source, target = leaflet
    with pytest.raises(InputError, match="--tgt"):
        align(source, target, src="fr")
    with pytest.raises(InputError, match="given twice"):
        align(source, source, **OPTIONS)
    with pytest.raises(InputError, match="two documents or two folders"):
        align(source, tmp_path, **OPTIONS)
    with pytest.raises(InputError, match="has a partner"):
        align(tmp_path, tmp_path, **OPTIONS)
    with pytest.raises(InputError, match="does not exist"):
        align(source, tmp_path / "missing.txt", **OPTIONS)
    monkeypatch.setattr(documents, "MOST_SENTENCES", 5)
    with pytest.raises(InputError, match="over 5 sentences"):
        align(source, target, **OPTIONS)


def test_an_input_is_never_overwritten(cli, leaflet, tmp_path):
    source = save(tmp_path / "a.txt", "Merci.")
    result = cli("align", source, leaflet[1], *FLAGS, "-o", source)
    assert (result.returncode, source.read_text()) == (2, "Merci.")


def test_a_link_is_written_through(cli, leaflet, tmp_path):
    link = tmp_path / "link.tsv"
    link.symlink_to(save(tmp_path / "pairs.tsv", ""))
    cli("align", *leaflet, *FLAGS, "-o", link)
    assert link.is_symlink()
    assert "I ni ce!" in (tmp_path / "pairs.tsv").read_text("utf-8")
