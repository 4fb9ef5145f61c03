"""What summary, card and report need to know of the ledger: taken from each shard, then added up."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from corpustools.core.ledger import KEPT
from corpustools.languages.packs import Pack
from corpustools.languages.pair import LanguagePair
from corpustools.report.examples import SCORED_TOO_LOW, Examples, add_examples, choose_examples
from corpustools.report.unique_words import UniqueWords
from corpustools.text.contacts import CONTACTS, count_contacts
from corpustools.text.normalize.abbreviations import count_abbreviations
from corpustools.text.scan import Hashes, Scan

Tally = Counter[tuple[Any, ...]]

SCORE_BINS = 20
LONGEST_LENGTH = 5000  # longer sides are counted as this long
_MOST_STRETCHES = 128
_MIXED = 0.25  # names alone give a smaller share of foreign words


@dataclass
class Digest:
    """`tallies[name]` counts rows, words or characters by a key, whose parts are named where the tally is taken."""

    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Counter))
    unique_words: dict[tuple[str, str, str], UniqueWords] = field(default_factory=dict)  # by variant, side and split
    examples: Examples = field(default_factory=dict)
    # The corpus in stretches of `stretch_rows`, each with the id, origin and line of its first row.
    stretch_rows: int = 1
    stretches: dict[int, tuple[int, str, int]] = field(default_factory=dict)


def digest(rows: pl.DataFrame, normalized: pl.DataFrame | None, pair: LanguagePair, skip: Collection[str]) -> Digest:
    """The digest of some final ledger rows. `normalized` has the kept ones' normalized text."""
    if rows.is_empty():
        return Digest()
    packs = pair.packs
    rows = rows.with_columns(_contacts_in(rows, kind, list(packs), skip) for kind in CONTACTS)
    result = Digest(examples=choose_examples(rows))
    _count_rows(result, rows)
    _count_stretches(result, rows)
    kept = rows.select("split", *packs, *(f"_{side}_length" for side in packs)).filter(rows["reason"].is_null())
    for side, pack in packs.items():
        _count_text(result, kept, side, pack)
        if normalized is not None:
            _count_normalized(result, kept, normalized[side], side)
            if "abbreviations" not in skip:
                _count_abbreviations(result, kept[side], normalized[side], side, pack)
    return result


def merge(digests: Iterable[Digest]) -> Digest:
    """One digest for the rows of them all, which are used up."""
    total = Digest()
    for part in digests:
        stretch_rows = max(total.stretch_rows, part.stretch_rows)
        _widen_stretches(total, stretch_rows)
        _widen_stretches(part, stretch_rows)
        for number, start in part.stretches.items():
            total.stretches[number] = min(start, total.stretches.get(number, start))
        for name, tally in part.tallies.items():
            total.tallies[name].update(tally)
        for key, vocabulary in part.unique_words.items():
            total.unique_words[key] = total.unique_words.get(key, UniqueWords()) | vocabulary
        add_examples(total.examples, part.examples)
    return total


def _contacts_in(rows: pl.DataFrame, kind: str, sides: list[str], skip: Collection[str]) -> pl.Expr:
    """How many each kept row holds. None does while the check is on."""
    if "contact_details" not in skip:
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
    count("given_splits", has("given_split"), "origin", "given_split")
    count("repaired", repaired, KEPT)
    count("overlap", pl.col("origin") != pl.col("_duplicate_origin"), "origin", "_duplicate_origin")
    count("scores", has("adequacy") & (KEPT | SCORED_TOO_LOW), score_bin, KEPT)
    count("dialects", has("dialect"), "origin", "dialect", KEPT)
    count("source_languages", has("source_language"), "source_language")
    count("target_languages", has("target_language"), "target_language")
    count("mixed", KEPT & (pl.col("foreign_share") >= _MIXED), "split")
    count("reviews", has("review") & ~has("duplicate_of"), "review", "split")
    count("drafts", KEPT & (pl.col("drafted_by") != ""), "drafted_by", "review")
    result.tallies["contacts"].update({(kind,): int(rows[f"_{kind}"].sum()) for kind in CONTACTS})
    result.tallies["repairs"] = _tally(rows.select("repairs").filter(repaired).explode("repairs"), True, "repairs")


def _count_stretches(result: Digest, rows: pl.DataFrame) -> None:
    # A power of two, so that a later shard's wider stretches are made of whole earlier ones.
    result.stretch_rows = 1 << ((rows["id"][-1] - 1) // _MOST_STRETCHES).bit_length()
    stretch = ((pl.col("id") - 1) // result.stretch_rows).alias("stretch")
    starts = rows.select(stretch, "id", "origin", "line").filter(pl.col("stretch").is_first_distinct())
    result.stretches = {start[0]: start[1:] for start in starts.iter_rows()}
    result.tallies["stretches"] = _tally(rows, True, stretch, "reason")


def _widen_stretches(part: Digest, stretch_rows: int) -> None:
    factor = stretch_rows // part.stretch_rows
    if factor == 1:
        return
    wider: Tally = Counter()
    for (number, reason), count in part.tallies["stretches"].items():
        wider[number // factor, reason] += count
    part.stretches = {number // factor: start for number, start in sorted(part.stretches.items(), reverse=True)}
    part.stretch_rows, part.tallies["stretches"] = stretch_rows, wider


def _count_text(result: Digest, kept: pl.DataFrame, side: str, pack: Pack) -> None:
    tallies = result.tallies
    tallies["lengths"] += _tally(kept, True, pl.lit(side), pl.col(f"_{side}_length").clip(0, LONGEST_LENGTH))
    gendered = [(side, gender, word) for gender, words in pack.gendered.items() for word in words]
    hashes = Scan(pl.Series([word for *_, word in gendered])).keys()  # one word's key is its hash
    for (split,), part in kept.select("split", side).group_by("split"):
        scan = Scan(part[side])
        words = _count_words(result, scan, ("default", side, split))
        counts = np.searchsorted(words, hashes, "right") - np.searchsorted(words, hashes)
        tallies["gendered"].update(dict(zip(gendered, counts.tolist(), strict=True)))
        tallies["characters"].update({(side, character): count for character, count in scan.frequencies.items()})


def _count_normalized(result: Digest, kept: pl.DataFrame, normalized: pl.Series, side: str) -> None:
    for (split,), part in kept.select("split", text=normalized).group_by("split"):
        _count_words(result, Scan(part["text"]), ("normalized", side, split))


def _count_abbreviations(result: Digest, texts: pl.Series, normalized: pl.Series, side: str, pack: Pack) -> None:
    changed = texts.filter(texts.str.len_bytes() != normalized.str.len_bytes())
    counts = count_abbreviations(changed, pack)
    result.tallies["abbreviations"].update({(side, *forms): count for forms, count in counts.items()})


def _count_words(result: Digest, scan: Scan, key: tuple[str, str, str]) -> Hashes:
    """Count the words and the distinct ones, and give them all in the order of their hashes."""
    words = np.sort(scan.words.hashes)
    result.tallies["words"][key] = len(words)
    result.unique_words[key] = UniqueWords.of(words)
    return words
