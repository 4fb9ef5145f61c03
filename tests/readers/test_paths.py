"""What the names of files say of their languages and splits. The samples are model-written."""

import gzip
import json

import polars as pl
import pytest

from corpustools.core.errors import InputError
from corpustools.io import readers
from corpustools.io.readers.read_options import ReadOptions

TSV = "It is cold.\tIl fait froid.\n"


def origins(read, save, names, **options):
    """What is read of a folder with these files."""
    save({f"d/{name}": TSV if name.endswith(".tsv") else "A sentence.\n" for name in names.split()})
    return read(["d"], **options)["origin"].to_list()


@pytest.mark.parametrize(
    ("tgt", "names", "taken"),
    [
        ("tw", "eng_Latn.dev twi_Latn.dev aka_Latn.dev fra_Latn.dev", "eng_Latn.dev + twi_Latn.dev"),
        ("ak", "dev.eng_Latn dev.twi_Latn dev.aka_Latn", "dev.eng_Latn + dev.aka_Latn"),
        ("tw-asante", "a.en a.twi_Latn_akua1239 a.twi_Latn_asan1239", "a.en + a.twi_Latn_asan1239"),
        ("tw-akuapem", "English.txt Akuapem_Twi.txt Asante_Twi.txt", "English.txt + Akuapem_Twi.txt"),
        ("fa", "a.eng_Latn a.prs_Arab a.pes_Arab", "a.eng_Latn + a.pes_Arab"),
        ("sw", "a.en a.swc a.swh", "a.en + a.swh"),
        ("zh-Hant", "a.en a.zh_CN a.zh_TW", "a.en + a.zh_TW"),
        ("pt-PT", "a.en.txt a.pt-br.txt a.pt-pt.txt", "a.en.txt + a.pt-pt.txt"),
        ("fr", "n-src.eng.txt n-ref.eng-GB.txt n-ref.fra.txt n-ref.fra-CA.txt", "n-src.eng.txt + n-ref.fra.txt"),
        ("ar", "eng_Latn.dev arb_Latn.dev arb_Arab.dev ary_Arab.dev", "eng_Latn.dev + arb_Arab.dev"),
        ("Ga", "English.txt Ga.txt Ewe.txt", "English.txt + Ga.txt"),
        ("fr", "a.en-fr.en a.en-fr.fr a.en-de.de", "a.en-fr.en + a.en-fr.fr"),
        ("fr", "a.en-fr.en a.en-fr.fr a.de-en.en a.de-en.de a.de-fr.fr a.de-fr.de", "a.en-fr.en + a.en-fr.fr"),
        ("fr", "a.en a.fr b.en b.de c.en c.kdh e.yo", "a.en + a.fr"),
        ("fr", "a.tags.fr-en.en a.tags.fr-en.fr a.en", "a.tags.fr-en.en + a.tags.fr-en.fr"),
        ("fr", "en/a.txt fr/a.txt en/b.txt de/b.txt", "en/a.txt + fr/a.txt"),
        ("fr", "new_en.txt new_fr.txt new_de.txt", "new_en.txt + new_fr.txt"),
        ("fr", "fra-eng/a.src fra-eng/a.trg", "a.trg + a.src"),
        ("ha", "en-ha/a.en en-ha/a.ha en-yo/a.en en-yo/a.yo", "en-ha/a.en + a.ha"),
        ("ha", "en-hau/a.tsv en-pcm/a.tsv en-kdh/b.tsv", "en-hau/a.tsv"),
        ("ha", "news.en-ha.tsv bible.english_to_yoruba.tsv", "news.en-ha.tsv"),
        ("ha", "hau/a.tsv pcm/b.tsv", "a.tsv"),
        ("sw", "en-sw.tsv en-swc.tsv", "en-sw.tsv"),
    ],
)
def test_a_folder_gives_only_the_languages_asked_for(read, save, tgt, names, taken):
    assert origins(read, save, names, tgt=tgt) == [taken]


def test_words_that_are_also_codes_skip_no_file(read, save):
    names = "en-fr.tsv fr/a.tsv my_en.tsv new/b.tsv war.tsv"
    assert sorted(origins(read, save, names)) == ["a.tsv", "b.tsv", "en-fr.tsv", "my_en.tsv", "war.tsv"]


def test_a_translation_memory_in_other_languages_gives_no_rows(read, save):
    unit = '<tu><tuv xml:lang="de"><seg>Ja</seg></tuv><tuv xml:lang="it"><seg>Sì</seg></tuv></tu>'
    save({"d/a.tsv": TSV, "d/b.tmx": f"<tmx><body>{unit}</body></tmx>"})
    save({"d/c.xml": '<dataset><doc id="a"><src lang="en"><seg id="1">Yes</seg></src></doc></dataset>'})
    assert read(["d"])["origin"].to_list() == ["a.tsv"]


def test_both_directions_of_a_wmt_test_set(read, save):
    taken = origins(read, save, "a.src.en a.ref.fr a.src.fr a.ref.en")
    assert taken == ["a.ref.en + a.src.fr", "a.src.en + a.ref.fr"]


@pytest.mark.parametrize(
    ("tgt", "names", "message"),
    [
        ("pt", "a.en a.pt-BR a.pt-PT", r"more than one way.*a\.pt-BR.*region"),
        ("fa", "a.eng_Latn a.prs_Arab", "no file pairs up"),
        ("fr", "a.en-de.en a.en-de.de a.fr-de.fr a.fr-de.de", "no file pairs up"),
        ("fr", "news-src.de.txt news-ref.fr.txt", "no file pairs up"),
        ("fr", "dev.en dev.fr train.en trian.fr", r"train\.en holds one language"),
    ],
)
def test_files_that_do_not_pair_clearly_are_refused(read, save, tgt, names, message):
    with pytest.raises(InputError, match=message):
        origins(read, save, names, tgt=tgt)


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "csv"])
def test_a_table_for_each_language_is_paired_by_id(read, tmp_path, suffix):
    texts = {
        "eng_Latn": {0: "It is cold.", 1: "Thank you.", 2: "Welcome."},
        "twi_Latn": {1: "Medaase.", 0: "Awɔ wɔ hɔ."},
        "aka_Latn": {0: "Awɔw wɔ hɔ."},
        "fra_Latn": {0: "Il fait froid."},
    }
    for split in ("dev", "devtest"):
        (tmp_path / "d" / split).mkdir(parents=True)
        for tag, lines in texts.items():
            about = {"iso_639_3": tag[:3], "iso_15924": "Latn", "topic": "Weather and travel", "split": split}
            rows = pl.DataFrame([{"id": id, "text": text, **about} for id, text in lines.items()])
            getattr(rows, f"write_{suffix.replace('jsonl', 'ndjson')}")(tmp_path / "d" / split / f"{tag}.{suffix}")
    rows = read(["d"], tgt="tw")
    pairs = [("It is cold.", "Awɔ wɔ hɔ."), ("Thank you.", "Medaase."), ("Welcome.", "")]
    assert rows.select("source_original", "target_original").rows() == pairs * 2
    assert rows["given_split"].to_list() == ["validation"] * 3 + ["test"] * 3
    assert not any("iso_639_3" in name for name in rows.columns)


def test_tables_named_for_a_language_may_still_hold_pairs(pairs):
    files = {"en.csv": "id,en,fr\n1,It is cold.,Il fait froid.\n", "fr.tsv": "It is late.\tIl est tard.\n"}
    assert pairs(files) == [("It is cold.", "Il fait froid."), ("It is late.", "Il est tard.")]


def test_tables_with_one_id_twice_are_refused(read):
    rows = "".join(json.dumps({"id": 1, "text": text}) + "\n" for text in ("It is cold.", "It is late."))
    with pytest.raises(InputError, match="several rows with one id"):
        read({"en.jsonl": rows, "fr.jsonl": rows})


@pytest.mark.parametrize("is_reversed", [False, True])
def test_the_tatoeba_challenge_labels_its_rows(read, save, is_reversed):
    labels = "Web-v1\teng\tcmn_Hant\nWeb-v1\teng\tcmn_Hans\nFilms-v2\teng\tyue_Hant\n"
    files = {
        "train.src.gz": "Open it.\nClose it.\nThanks.\n",
        "train.trg.gz": "開啟。\n关闭。\n唔該。\n",
        "train.id.gz": labels,
    }
    save({f"d/{name}": gzip.compress(text.encode()) for name, text in files.items()})
    save({"d/dev.src": "Yes.\n", "d/dev.trg": "是。\n", "d/dev.id": "eng\tcmn_Hant\n", "d/langids": "eng\tcmn_Hant\n"})
    rows = read(["d"], **({"src": "zh-Hant", "tgt": "en"} if is_reversed else {"tgt": "zh-Hant"}))
    chinese = rows["source_original" if is_reversed else "target_original"]
    assert chinese.to_list() == ["是。", "開啟。", "关闭。", "唔該。"]
    assert rows["reason"].to_list() == [None, None, "wrong_language", "wrong_language"]
    assert rows["corpus"].to_list() == [None, "Web-v1", "Web-v1", "Films-v2"]


def test_beside_english_an_id_file_is_indonesian(pairs):
    assert pairs({"a.en": "Thank you.\n", "a.id": "Terima kasih.\n"}, tgt="id") == [("Thank you.", "Terima kasih.")]


def splits(save, names, strict=True, held_out=()):
    inputs = save({f"{name}.tsv": TSV for name in names.split()})
    batches = readers.read(inputs, ReadOptions(src="en", tgt="fr"), strict, held_out)
    return " ".join(split or "-" for split in pl.concat(batches)["given_split"])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("corpus test", "- test"),
        ("corpus Dev", "- validation"),
        ("europarl newstest2014-fren newsdev2015-enfr newsdiscusstest2015", "- test validation test"),
        ("corpus flores.devtest flores200_dev wmttest2022.en-fr wmt14_test", "- test validation test test"),
        ("corpus IWSLT14.TED.tst2010.en-fr IWSLT14.TED.dev2010", "- test validation"),
        ("corpus test/news test_data/en-fr/a", "- test test"),
        ("corpus TestSet test-00000-of-00001 en_fr_test corpus.test", "- test test test test"),
        ("x-train x-test x_valid", "train test validation"),
        ("x x-test", "- test"),
        ("x-training x-testing", "train test"),
        ("train news_test", "train test"),
        ("train/blood-test test/train-travel", "train test"),
        ("blood-test train-travel", "- -"),
        ("train test driving-test teacher-training", "train test - -"),
        ("corpus latest contest2020 protest devices", "- - - - -"),
        ("dev/news/a test/news/a corpus", "validation test -"),
        ("corpus train", "- -"),
        ("train heldout Held-Out news_holdout tests evaluation", "train test test test test validation"),
        ("corpus course-evaluation", "- -"),
        ("test", "-"),
        ("a-test b-test", "- -"),
    ],
)
def test_splits_in_names(save, names, expected):
    assert splits(save, names) == expected


@pytest.mark.parametrize("names", ["corpus soil-test", "news_train soil-test"])
def test_a_name_that_may_be_a_split_or_a_topic_is_refused(save, names, tmp_path):
    with pytest.raises(InputError, match=r"soil-test\.tsv could be a test set.*--test FILE.*--resplit"):
        splits(save, names)
    assert splits(save, names, strict=False) == splits(save, names, held_out=(tmp_path / "soil-test.tsv",)) == "- -"


def test_a_dev_folder_further_up_may_just_hold_projects(save):
    with pytest.raises(InputError, match="could be a validation set"):
        splits(save, "dev/project/a other/a")


def test_an_unknown_word_in_a_column_of_splits_is_refused(read, save):
    words = ["train", "held-out", "", "blind"]
    files = save({"a.tsv": "en\tfr\tsplit\n" + "".join(f"{TSV[:-1]}\t{word}\n" for word in words)})
    assert read(files)["given_split"].to_list() == ["train", "test", None, None]
    with pytest.raises(InputError, match=r"'blind'.*--resplit"):
        list(readers.read(files, ReadOptions("en", "fr"), strict_splits=True))


def test_a_variety_in_brackets_is_heeded(read, save):
    save({f"d/English-French ({region}).tsv": TSV for region in ("Canada", "France")})
    assert read(["d"], tgt="fr-FR")["origin"].to_list() == ["English-French (France).tsv"]
    with pytest.raises(InputError, match="no column is named for the Persian text"):
        read({"a.csv": "English,Persian (Dari)\nWater,آب\n"}, tgt="fa")
