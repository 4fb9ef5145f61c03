"""The counts and example rows behind the summary, the card and the report.

The ledger may not fit in memory, so each shard gives a small digest, and the digests are added up.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from corpustools.core.ledger import FOUND_HABITS, FROZEN, KEPT
from corpustools.languages.packs import Pack
from corpustools.languages.pair import LanguagePair
from corpustools.report.examples import SCORED_TOO_LOW, Examples, add_examples, choose_examples
from corpustools.report.unique_words import UniqueWords
from corpustools.report.writing import Part, count_writing
from corpustools.text.contacts import CONTACTS, count_contacts
from corpustools.text.normalize.abbreviations import count_abbreviations
from corpustools.text.scan import Hashes, Scan

Tally = Counter[tuple[Any, ...]]

SCORE_BINS = 20
LONGEST_LENGTH = 5000  # longer sides are counted as this long
_MOST_STRETCHES = 128
_MIXED = 0.25  # the share of foreign words from which a row counts as mixing languages; names alone stay below it


@dataclass
class Digest:
    """Each of the `tallies` counts rows, words or characters by a tuple, such as (origin, reason, split)."""

    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Counter))
    unique_words: defaultdict[tuple[str, ...], UniqueWords] = field(default_factory=lambda: defaultdict(UniqueWords))
    examples: Examples = field(default_factory=dict)
    stretches: dict[int, tuple[str, int]] = field(default_factory=dict)  # the origin and line of each one's first row
    packs: dict[str, Pack] = field(default_factory=dict)  # by side


def stretch_rows(corpus_rows: int) -> int:
    """How many consecutive rows make one stretch, which is one bar of the chart "Along the file"."""
    return 1 << ((corpus_rows - 1) // _MOST_STRETCHES).bit_length()


def digest(
    rows: pl.DataFrame, normalized: pl.DataFrame, pair: LanguagePair, skip: Collection[str], corpus_rows: int
) -> Digest:
    """The digest of one shard's final ledger rows. `normalized` has the kept ones' normalized text."""
    packs = pair.packs
    stretch = (pl.col("_position") - 1) // stretch_rows(corpus_rows)
    rows = rows.with_columns((_contacts_in(rows, kind, list(packs), skip) for kind in CONTACTS), _stretch=stretch)
    starts = rows.select("_stretch", "origin", "line").filter(pl.col("_stretch").is_first_distinct())
    stretches = {start[0]: start[1:] for start in starts.iter_rows()}
    result = Digest(examples=choose_examples(rows), stretches=stretches, packs=packs)
    _count_rows(result, rows)
    lengths = (f"_{side}_length" for side in packs)
    kept = rows.select("split", *Part._fields, *packs, *lengths).filter(rows["reason"].is_null())
    for side, pack in packs.items():
        _count_text(result, kept, side, pack)
        for (split,), part in kept.select("split", text=normalized[side]).group_by("split"):
            _count_words(result, Scan(part["text"]), ("normalized", side, split))
        if "abbreviations" not in skip:  # spelling one out changes a row's length, so only such rows are searched
            changed = kept[side].filter(kept[side].str.len_bytes() != normalized[side].str.len_bytes())
            for (short, full), count in count_abbreviations(changed, pack).items():
                result.tallies["abbreviations"][side, short, full] = count
    return result


def merge(digests: Iterable[Digest]) -> Digest:
    """One digest for consecutive shards."""
    total = Digest()
    for part in digests:
        total.stretches = part.stretches | total.stretches  # a stretch that spans two shards starts in the first
        total.packs = part.packs
        for name, tally in part.tallies.items():
            total.tallies[name].update(tally)
        for key, words in part.unique_words.items():
            total.unique_words[key] |= words
        add_examples(total.examples, part.examples)
    return total


def grouped(tally: Tally) -> defaultdict[Any, Tally]:
    """For each value of the keys' first part, the tally by their other parts."""
    groups: defaultdict[Any, Tally] = defaultdict(Counter)
    for key, count in tally.items():
        groups[key[0]][key[1:]] = count
    return groups


def _contacts_in(rows: pl.DataFrame, kind: str, sides: list[str], skip: Collection[str]) -> pl.Expr:
    """How many contacts of a kind each kept row holds. While the check is on, it leaves only frozen rows with any."""
    if "contact_details" not in skip and not rows["frozen"].any():
        return pl.lit(0).alias(f"_{kind}")
    kept = rows.select(pl.when(KEPT).then(side) for side in sides)
    return pl.sum_horizontal(count_contacts(texts, kind) for texts in kept).alias(f"_{kind}")


def _tally(rows: pl.DataFrame, where: pl.Expr | bool, *key: str | pl.Expr) -> Tally:
    groups = rows.lazy().filter(where).group_by(*key, maintain_order=True).len("_rows").collect()
    return Counter({group[:-1]: group[-1] for group in groups.iter_rows()})


def _count_rows(result: Digest, rows: pl.DataFrame) -> None:
    def count(name: str, where: pl.Expr | bool, *key: str | pl.Expr) -> None:
        result.tallies[name] = _tally(rows, where, *key)

    def has(column: str) -> pl.Expr:
        return pl.col(column).is_not_null()

    score_bin = (pl.col("adequacy") * SCORE_BINS).cast(pl.Int32).clip(0, SCORE_BINS - 1)
    repaired = pl.col("repairs").list.len() > 0
    count("outcomes", True, "origin", "reason", "split")
    count("stretches", True, "_stretch", "reason")
    count("given_splits", has("given_split"), "origin", "given_split")
    count("frozen", FROZEN, "split", "flag")
    count("repaired", repaired, KEPT)
    count("overlap", pl.col("origin") != pl.col("_duplicate_origin"), "origin", "_duplicate_origin")
    count("scores", has("adequacy") & (KEPT | SCORED_TOO_LOW), score_bin, KEPT)
    count("dialects", has("dialect"), KEPT, "origin", "dialect")
    count("source_languages", has("source_language"), "source_language")
    count("target_languages", has("target_language"), "target_language")
    count("mixed", KEPT & (pl.col("foreign_share") >= _MIXED), "split")
    count("reviews", has("review") & ~has("duplicate_of"), "review", "split")
    count("drafts", KEPT & (pl.col("drafted_by") != ""), "drafted_by", "review")
    if FOUND_HABITS in rows:
        for (origin, habits), total in _tally(rows, repaired, "origin", FOUND_HABITS).items():
            result.tallies["habits"].update({(origin, *it.split("\t")): total for it in habits.split("\n")[:-1]})
    result.tallies["contacts"].update({(kind,): int(rows[f"_{kind}"].sum()) for kind in CONTACTS})
    result.tallies["repairs"] = _tally(rows.select("repairs").filter(repaired).explode("repairs"), True, "repairs")


def _count_text(result: Digest, kept: pl.DataFrame, side: str, pack: Pack) -> None:
    tallies = result.tallies
    tallies["lengths"] += _tally(kept, True, pl.lit(side), pl.col(f"_{side}_length").clip(0, LONGEST_LENGTH))
    gendered = [(side, gender, word) for gender, words in pack.rules.get("gendered", {}).items() for word in words]
    # A text of one word has that word's hash as its key, so binary search in the sorted hashes counts the word.
    hashes = Scan(pl.Series([word for *_, word in gendered])).keys()
    for (split,), part in kept.select("split", *Part._fields, side).group_by("split"):
        scan = Scan(part[side])
        words = _count_words(result, scan, ("default", side, split))
        counts = np.searchsorted(words, hashes, "right") - np.searchsorted(words, hashes)
        tallies["gendered"].update(dict(zip(gendered, counts.tolist(), strict=True)))
        tallies["writing"].update(count_writing(part, side, scan, pack))
        tallies["characters"].update({(side, character): count for character, count in scan.frequencies.items()})


def _count_words(result: Digest, scan: Scan, key: tuple[str, str, str]) -> Hashes:
    """Count the words and the distinct ones under (variant, side, split), and give all their hashes, sorted."""
    words = np.sort(scan.words.hashes)
    result.tallies["words"][key] = len(words)
    result.unique_words[key] = UniqueWords.of(words)
    return words
