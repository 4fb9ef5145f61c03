"""Measure the repairs, the lost-letters check and normalization.

python benchmarks/repairs.py DATA
"""

import argparse
import gzip
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import polars as pl
import regex
from anyascii import anyascii

import corpustools
from corpustools.languages.packs import Pack, load_pack
from corpustools.languages.tags import parse_language
from corpustools.stages.checks.lost_letters import lost_letters
from corpustools.text.normalize import normalize
from corpustools.text.normalize.homophones import count_letters, table_for
from corpustools.text.repair import repair

# An original with such faults of its own is no answer to compare with.
OWN_FAULTS = r"[፡ɑεԑԐɜƸℇᴐↄↃͻϽכ\p{Cc}\p{Cf}\p{Extended_Pictographic}]|: ?:|&#?\w+;|<[/\w]|Ã|â€"


def pack_of(code: str) -> Pack:
    return load_pack(parse_language(code))


def repaired(texts: pl.Series, code: str) -> pl.Series:
    return repair(texts, pack_of(code))["text"]


def targets_of(corpus: Path) -> tuple[pl.Series, str]:
    """The target side of NAME.SRC-TGT.tsv.gz, and its language."""
    lines = gzip.decompress(corpus.read_bytes()).decode().removesuffix("\n").split("\n")
    return pl.Series([line.split("\t")[1] for line in lines]), corpus.name.split(".")[1].split("-")[1]


def damaged_rows(corpus: Path) -> str:
    key = pl.read_parquet(str(corpus).replace(".tsv.gz", ".key.parquet")).sort("line")
    rows = key.with_columns(got=repaired(*targets_of(corpus))).filter(
        ~pl.col("undamaged_target").str.contains(OWN_FAULTS)
    )
    got, wanted = (rows[name].str.replace_all(r"\s+", " ") for name in ("got", "undamaged_target"))
    return f"{(got == wanted).sum()} of {rows.height} damaged rows restored"


def clean_rows(corpus: Path) -> str:
    texts, code = targets_of(corpus)
    names = repair(texts, pack_of(code))["repairs"].to_list()
    return f"of {len(texts)} rows, changed by {dict(Counter(name for row in names for name in row))}"


def twi_typed_otherwise(twi: pl.Series) -> str:
    twi = twi.filter(twi.str.contains("[ɛɔƐƆ]"))
    typed = twi.str.replace_many(list("ɛƐɔƆ"), list("33))"))
    restored = repaired(typed, "tw").str.to_lowercase() == twi.str.to_lowercase()
    saved = pl.DataFrame({"intact": twi, "lost": twi.str.replace_all("[ɛɔƐƆ]", "?")})
    flagged = saved.select(lost_letters(name, pack_of("tw")).mean().alias(name) for name in saved.columns).row(0)
    return (
        f"3 and ) restored in {restored.mean():.1%} of {len(twi)} rows; "
        f"? flagged in {flagged[1]:.1%}, and in {round(flagged[0] * len(twi))} intact rows"
    )


def vocabulary(amharic: pl.Series) -> str:
    pack = pack_of("am")
    normalized = normalize(amharic, pack, table_for(pack, "counted", (), count_letters(amharic, pack)))
    before, after = (texts.str.extract_all(r"\w+").explode().n_unique() for texts in (amharic, normalized))
    return f"{before} distinct words, {after} once normalized"


def has_legacy_letters(source: str, target: str) -> bool:
    """An upper bound: a word with q, x or v that the English side lacks may also be a name or a loan."""
    return any(word not in source.lower() for word in regex.findall(r"\p{L}*[qxv]\p{L}*", target.lower()))


def has_wrong_marks(_source: str, target: str) -> bool:
    """The line below, a mark that a letter has twice, or Fon's ɩ for i and breve for the caron."""
    return bool(regex.search(r"[\u0329ɩ]|[aeiouɛɔ]\u0306|(\p{M})\p{M}*\1", unicodedata.normalize("NFD", target)))


def spelling_faults(folder: Path, has_fault: Callable[[str, str], bool]) -> str:
    """The faults that remain in the rows that `clean` keeps of a folder named SRC-TGT."""
    src, tgt = folder.name.split("-")
    with tempfile.TemporaryDirectory() as out:
        corpustools.clean(folder, out, src=src, tgt=tgt, adequacy="off")
        kept = corpustools.scan_ledger(out).filter(pl.col("reason").is_null()).collect()
    before, after = (
        sum(has_fault(*row) for row in kept.select(f"source{suffix}", f"target{suffix}").rows())
        for suffix in ("_original", "")
    )
    bare = kept.select(
        pl.col("source", "target").map_elements(anyascii, pl.String).str.to_lowercase().str.replace_all(r"\W", "")
    )
    splits = bare.with_columns(kept["split"]).group_by("target").agg(pl.col("split").n_unique())["split"]
    return (
        f"of {kept.height} kept rows, {before} had the fault and {after} still have; "
        f"{bare.height - bare.n_unique()} repeat a pair in another spelling, and {(splits > 1).sum()} targets stand "
        "in two splits"
    )


def respelled_lines(lines: pl.DataFrame) -> str:
    """How much text in many languages the repairs of letters and marks change."""
    changed: Counter[str] = Counter()
    collections = lines.filter(pl.col("collection").is_in(["flores", "ntrex"]))
    for (label,), rows in collections.group_by("label"):
        names = repair(rows["text"], pack_of(label))["repairs"]
        changed[label] = names.list.set_intersection(["look_alikes", "marks", "legacy_font"]).list.len().sign().sum()
    return f"{changed.total()} of {collections.height} lines under {len(changed)} labels respelled: {dict(+changed)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with noisy/, clean/, langid/ and real/")
    data = parser.parse_args().data
    for folder, measure in (("noisy", damaged_rows), ("clean", clean_rows)):
        for corpus in sorted((data / folder).glob("*.tsv.gz")):
            print(f"{folder}/{corpus.name}: {measure(corpus)}")
    twi = pl.read_csv(data / "real/ghananlp/verified_data.csv", infer_schema=False)[:, -1].drop_nulls()
    print(f"real/ghananlp: {twi_typed_otherwise(repaired(twi, 'tw'))}")
    amharic = pl.Series((data / "real/amharic-news/amharic.txt").read_text("utf-8").split("\n"))
    print(f"real/amharic-news: {vocabulary(repaired(amharic, 'am'))}")
    for name in ("en-hau", "en-yor", "en-ibo", "fr-fon"):
        has_fault = has_legacy_letters if name == "en-hau" else has_wrong_marks
        print(f"real/mafand-json/{name}: {spelling_faults(data / 'real/mafand-json' / name, has_fault)}")
    print(f"langid/train.parquet: {respelled_lines(pl.read_parquet(data / 'langid/train.parquet'))}")


if __name__ == "__main__":
    main()
