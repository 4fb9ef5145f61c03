"""Measure what is said of whole files: PYTHONPATH=training python benchmarks/whole_files.py DATA MEASURE"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from lid_damage import DAMAGE, SHAPES, in_letters_of, names, replaced, unmarked
from lid_limits import FEW_ROWS, is_for_fitting, own_rows, small_languages, spread, without
from lid_profiles import read_texts, script_of
from lid_text import repaired

import corpustools
from corpustools.core.ledger import scan_ledger
from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.models.langid.intruders import BIG_LANGUAGES, Intruders
from corpustools.models.langid.legibility import why_illegible
from corpustools.models.langid.profiles import profile_of
from corpustools.report.digest import grouped
from corpustools.report.writing import count_writing, lasting_faults
from corpustools.text.diacritics import PLAIN
from corpustools.text.scan import Scan

RUSSIAN = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
BY_SOUND = {"ka": "აბვგდეჟზიიკლმნოპრსტუფხცჩშშჲიჲეუა", "el": "αβωγδεξζιικλμνοπρστυφχψθσσηυηεια"}
MISREAD = [  # a language, the code page that it was saved in, and the one that it was read in
    ("ru-Cyrl", "cp1251", "koi8-r"), ("ru-Cyrl", "koi8-r", "cp1251"), ("ru-Cyrl", "cp866", "cp1251"),
    ("bg-Cyrl", "iso8859-5", "cp1251"), ("uk-Cyrl", "cp1251", "cp866"), ("ar-Arab", "iso8859-6", "cp1256"),
    ("ar-Arab", "cp1256", "iso8859-6"), ("el-Grek", "cp737", "cp1253"), ("zh-Hant", "big5", "gbk"),
    ("zh-Hans", "gbk", "big5"), ("zh-Hans", "utf-8", "gbk"), ("ja-Jpan", "cp932", "gbk"), ("ja-Jpan", "utf-8", "cp932"),
    ("ko-Kore", "cp949", "gbk"), ("ko-Kore", "johab", "cp949"),
]  # fmt: skip


def legibility(data: Path) -> None:
    """Which samples are refused, of real text and of damaged text. The limits were fitted on other languages."""
    refused: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for kind, name, label, texts in (*real_samples(data), *damaged_samples(data)):
        refused[kind][name] = why_illegible(texts, parse_language(label)) is not None
    for kind, verdicts in refused.items():
        is_usual = 2 * sum(verdicts.values()) > len(verdicts)
        others = [name for name, verdict in verdicts.items() if verdict != is_usual]
        print(
            f"{kind}: {sum(verdicts.values())} of {len(verdicts)} refused.",
            "Not:" * (is_usual and bool(others)),
            *others,
        )


def real_samples(data: Path) -> Iterator[tuple[str, str, str, pl.Series]]:
    ntrex = read_texts(data, "ntrex")
    for label, texts in held_out(ntrex).items():
        yield "NTREX, names", label, label, names(texts, ntrex["en-Latn"])
        yield "NTREX", label, label, spread(texts)
        yield "NTREX, a few rows", label, label, texts[:FEW_ROWS]
        yield from ((f"NTREX, {shape.__name__}", label, label, shape(spread(texts))) for shape in SHAPES)
    for label, texts in read_texts(data, "flores").items():
        yield "FLORES", label, label, spread(texts)
    for name, column in (("langid", "label"), ("dialect", "dialect")):
        for (label,), rows in pl.read_parquet(data / name / "test.parquet").group_by(column, maintain_order=True):
            yield "Tatoeba and Twi's dialects", label, label, spread(rows["text"])


def damaged_samples(data: Path) -> Iterator[tuple[str, str, str, pl.Series]]:
    texts = {label: spread(own) for label, own in read_texts(data, "ntrex").items()}
    russian = texts["ru-Cyrl"]
    for label, own in held_out(texts).items():
        yield from ((damage.__name__, label, label, damage(own)) for damage in DAMAGE)
        yield "another language in its letters", label, label, in_letters_of(texts["fi-Latn"], own)
        if script_of(label) not in ("Latn", "Hani"):
            yield "in Latin letters", label, f"{label.partition('-')[0]}-Latn", in_letters_of(own, texts["en-Latn"])
    for code, letters in BY_SOUND.items():
        yield "Russian by sound", code, code, replaced(russian, list(RUSSIAN), list(letters))
    for label, saved, read in MISREAD:
        misread = [text.encode(saved, "ignore").decode(read, "ignore") for text in texts[label]]
        yield "wrong code page", f"{label}:{saved}:{read}", label, pl.Series(misread)


def held_out(texts: dict[str, pl.Series]) -> dict[str, pl.Series]:
    return {label: own for label, own in texts.items() if not is_for_fitting(label)}


def headlines(data: Path) -> None:
    """The headlines of each collection, given as two inputs, and how often damage to NTREX gets its own."""
    found, tried = defaultdict(int), defaultdict(int)
    for collection in ("flores", "ntrex"):
        texts = read_texts(data, collection)
        print(f"{collection}, {len(texts)} languages:")
        for label, own in texts.items():
            own = repaired(own, label)
            for fault in faults_of(label, own):
                print(f"  {label} {fault['fault']}", *(f"{part['rows']}/{part['of']}" for part in fault["parts"]))
            if collection == "ntrex" and (script := script_of(label)) in PLAIN:
                own_faults = {fault["fault"] for fault in faults_of(label, unmarked(own[:200]))}
                profile = profile_of(parse_language(label), script)
                for name in ("lower_case", *(f"no_{kind}" for kind in profile.diacritics if kind != "special_letters")):
                    found[name], tried[name] = found[name] + (name in own_faults), tried[name] + 1
    print("200 rows in lower case and without marks:", *(f"{name} {found[name]}/{tried[name]}" for name in tried))


def faults_of(label: str, texts: pl.Series) -> list[dict]:
    pack, scan = load_pack(parse_language(label)), Scan(texts)
    half = (2 * pl.int_range(pl.len()) // pl.len()).cast(pl.String)
    rows = texts.to_frame("source").with_columns(origin=half, given_split=pl.lit(None, pl.String))
    return list(
        lasting_faults("source", grouped(count_writing(rows, "source", scan, pack))["source"], pack, scan.alphabet)
    )


def intruders(data: Path) -> None:
    """Rows lost and foreign rows caught, in languages that the identifier lacks or was made to lack."""
    flores = read_texts(data, "flores")
    foreign = {code: flores[f"{code}-Latn"][::40] for code in ("en", "fr")}
    lost, caught = {}, defaultdict(list)
    for label in small_languages(held_out(flores)):
        identifier, own = without(label), own_rows(label, flores[label].gather_every(4))
        learned = Intruders.learn(identifier, pl.concat([own, *foreign.values()]), BIG_LANGUAGES)
        lost[label] = learned.find(identifier, own).is_not_null().mean()
        for code, texts in foreign.items():
            caught[code].append(learned.find(identifier, texts).is_not_null().mean())
    worst = ", ".join(f"{label} {lost[label]:.1%}" for label in sorted(lost, key=lost.get)[-4:])
    print(f"FLORES, {len(lost)} languages taken as unknown: {sum(lost.values()) / len(lost):.2%} lost ({worst})")
    print("  caught:", *(f"{code} {sum(shares) / len(shares):.1%}" for code, shares in caught.items()))
    for path, code in (("real/mafand-json/en-pcm/train.json", "pcm"), ("real/wmt/wmttest2022.en-liv.all.xml", "liv")):
        pairs = ledger_of(data / path, code).select("source", "target").drop_nulls()
        is_planted = pl.int_range(pl.len()) % 10 == 0
        planted = pairs.with_columns(target=pl.when(is_planted).then(pl.col("source").reverse()).otherwise("target"))
        rows = ledger_of(planted, code).select(planted=is_planted, found=pl.col("reason") == "wrong_language")
        for name, own in (("own rows", rows.filter(~pl.col("planted"))), ("English rows", rows.filter("planted"))):
            print(f"{code}: {own['found'].sum()} of {len(own)} {name} rejected")


def ledger_of(pairs: Path | pl.DataFrame, code: str) -> pl.DataFrame:
    with tempfile.TemporaryDirectory() as out:
        corpustools.audit(pairs, out=out, src="en", tgt=code, adequacy="off")
        return scan_ledger(out).collect()


def main() -> None:
    measures = {measure.__name__: measure for measure in (legibility, headlines, intruders)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=measures)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data)


if __name__ == "__main__":
    main()
