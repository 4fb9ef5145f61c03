"""Rebuild the built-in word tables from FLORES-200 and Bayelemabaga.

python training/word_tables.py DATA
"""

import argparse
import json
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from lid_text import repaired, without_marks

from corpustools.core.ledger import SIDES
from corpustools.models.lexical.model import LexicalModel
from corpustools.models.lexical.tokens import MAX_CHARACTERS, stems
from corpustools.models.lexical.word_tables import ENGLISH, LINKS, WORDS, with_unlinked
from corpustools.text.scan import UNSPACED, WORD_CHARACTER

FRENCH, BAMBARA, TWI = "fra_Latn", "bam_Latn", "twi_Latn"
SECOND_TWI = "aka_Latn"  # FLORES-200's Akan is another Twi translation, so the two make one table
# These get more links than the other languages, and a table against French too.
AFRICAN = {
    "aeb", "afr", "amh", "arb", "ary", "arz", "bam", "bem", "cjk", "dik", "dyu", "ewe", "fon", "fuv", "gaz", "hau",
    "ibo", "kab", "kam", "kbp", "kea", "kik", "kin", "kmb", "knc", "kon", "lin", "lua", "lug", "luo", "mos", "nqo",
    "nso", "nus", "nya", "plt", "run", "sag", "sna", "som", "sot", "ssw", "swh", "taq", "tir", "tsn", "tso", "tum",
    "twi", "tzm", "umb", "wol", "xho", "yor", "zul",
}  # fmt: skip
AFRICAN_LINKS, OTHER_LINKS, BAYELEMABAGA_LINKS = 16_000, 8_000, 30_000
BAYELEMABAGA_WEIGHT = 0.1  # so that it weighs about as much as FLORES-200, and cannot drown a user's own pairs
TONE_MARK = r"[\u0300-\u0302\u0304\u030C]"  # grave, acute, circumflex, macron and caron

# A word as `Scan` finds it: a letter of a script without spaces starts a new one.
WORD = rf"{WORD_CHARACTER}[{WORD_CHARACTER}--[{UNSPACED}&&\p{{L}}]]*"


def learn_word_table(pairs: pl.DataFrame, most_links: int = AFRICAN_LINKS) -> pl.DataFrame:
    """The heaviest links between the stems of good pairs. Each stem is spelled as its commonest word."""
    model = LexicalModel.train(pairs, [np.ones(pairs.height)])
    table, hashes = model.lexicons[0].table, model.vocabulary.hashes
    owners = np.repeat(np.arange(len(hashes)), np.diff(table.starts))
    counts = table.strengths / table.source_rarity[owners] / table.target_rarity[table.partners]
    links = pl.DataFrame({"source": hashes[owners], "target": hashes[table.partners], "weight": counts})
    links = links.sort("weight", descending=True, maintain_order=True).head(most_links)

    sides = [count_stems(pairs[side]) for side in SIDES]
    for side, words in zip(SIDES, sides, strict=True):
        links = links.with_columns(pl.col(side).replace_strict(words["stem"], words[side], default=None))
    return with_unlinked(links.drop_nulls(), *sides)


def count_stems(texts: pl.Series) -> pl.DataFrame:
    """Each `stem`'s hash, its commonest word in a column named as the texts are, and its count as `weight`."""
    found = texts.str.head(MAX_CHARACTERS).str.replace_all("İ", "i").str.to_lowercase().str.extract_all(WORD)
    words = found.explode().drop_nulls().value_counts(name="weight")
    tokens = stems(words[texts.name])
    is_one = np.diff(tokens.offsets) == 1
    words = words.filter(is_one).with_columns(stem=tokens.hashes[tokens.offsets[:-1][is_one]])
    by_count = words.sort("weight", texts.name, descending=[True, False])
    return by_count.group_by("stem").agg(pl.col(texts.name).first(), pl.col("weight").sum())


def with_plain_spellings(table: pl.DataFrame) -> pl.DataFrame:
    """Move half of each target word's weight to how it is typed without tone marks, and on an English keyboard."""
    toneless = pl.col("target").str.normalize("NFD").str.replace_all(TONE_MARK, "").str.normalize("NFC")
    plain = without_marks(table.rename({"target": "word"}).filter(pl.col("word") != "")).rename({"word": "target"})
    plain = pl.concat([plain, table.filter(target="")])
    return add_tables([(table, 1 / 2), (table.with_columns(toneless), 1 / 4), (plain, 1 / 4)])


def add_tables(parts: list[tuple[pl.DataFrame, float]]) -> pl.DataFrame:
    """The sum of tables, each multiplied by its factor."""
    scaled = pl.concat(table.with_columns(pl.col("weight") * factor) for table, factor in parts)
    return scaled.group_by(SIDES).agg(pl.col("weight").sum()).sort(SIDES)


def read_bayelemabaga(data: Path) -> pl.DataFrame:
    folder = data / "real/bayelemabaga"
    french, bambara = (pl.Series((folder / name).read_text("utf-8").split("\n")) for name in ("train.fr", "train.bam"))
    return pl.DataFrame({"source": repaired(french, FRENCH), "target": repaired(bambara, BAMBARA)})


def learn_tables(data: Path) -> dict[tuple[str, str], pl.DataFrame]:
    """The tables, by the FLORES-200 labels of their source and target."""
    flores = pl.scan_parquet(data / "langid/train.parquet").filter(collection="flores").collect()
    texts = {label: repaired(rows["text"], label) for (label,), rows in flores.group_by("label")}
    tables = {}
    for target in sorted(texts.keys() - {ENGLISH, SECOND_TWI}):
        is_african = target[:3] in AFRICAN
        versions = [target, SECOND_TWI] if target == TWI else [target]
        for source in (ENGLISH, FRENCH) if is_african else (ENGLISH,):
            pairs = pl.concat(pl.DataFrame({"source": texts[source], "target": texts[own]}) for own in versions)
            table = learn_word_table(pairs, AFRICAN_LINKS if is_african or target == FRENCH else OTHER_LINKS)
            parts = [(table, 1 / len(versions))]
            if (source, target) == (FRENCH, BAMBARA):
                parts.append((learn_word_table(read_bayelemabaga(data), BAYELEMABAGA_LINKS), BAYELEMABAGA_WEIGHT))
            table = add_tables(parts)
            tables[source, target] = with_plain_spellings(table) if is_african and "Latn" in target else table
    return tables


def write_tables(tables: dict[tuple[str, str], pl.DataFrame]) -> None:
    """Write each language's words once, in order, and the links as places in those lists."""
    columns: dict[str, list[pl.Series]] = {}
    for labels, table in tables.items():
        for label, side in zip(labels, SIDES, strict=True):
            columns.setdefault(label, []).append(table[side].alias("word"))
    words = {label: pl.concat(own).unique().sort() for label, own in columns.items()}
    rounded = 2 ** ((2 * pl.col("weight").log(2)).round() / 2)  # to half an octave, which takes a few bits to store
    links = {
        f"{source}-{target}": table.with_columns(
            source=words[source].search_sorted(table["source"]),
            target=words[target].search_sorted(table["target"]),
            weight=rounded.cast(pl.Float32),
        )
        for (source, target), table in tables.items()
    }
    write_row_groups(WORDS, {label: own.to_frame() for label, own in words.items()}, {"word": "DELTA_BYTE_ARRAY"})
    write_row_groups(LINKS, links, {"source": "DELTA_BINARY_PACKED", "target": "BYTE_STREAM_SPLIT"})


def write_row_groups(path: Path, frames: dict[str, pl.DataFrame], encodings: dict[str, str]) -> None:
    groups = [frames[name].with_columns(name=pl.lit(name)).to_arrow() for name in sorted(frames)]
    with pq.ParquetWriter(
        path,
        groups[0].schema,
        compression="zstd",
        compression_level=19,
        use_dictionary=["name", "weight"],
        column_encoding=encodings,
        write_statistics=["name"],
    ) as writer:
        for group in groups:
            writer.write_table(group)
        writer.add_key_value_metadata({"names": json.dumps(sorted(frames))})
    print(f"{path.name}: {len(frames)} row groups, {path.stat().st_size / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with langid/ and real/bayelemabaga/")
    write_tables(learn_tables(parser.parse_args().data))


if __name__ == "__main__":
    main()
