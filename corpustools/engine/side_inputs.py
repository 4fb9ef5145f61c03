"""The files that a run reads beside its corpus: trusted pairs, benchmarks and earlier splits."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpustools.config import read_options
from corpustools.core.errors import InputError
from corpustools.core.layout import HOMOPHONES, data_files
from corpustools.core.ledger import scan_ledger
from corpustools.core.progress import log
from corpustools.core.settings import Settings
from corpustools.dataset.versions.lineage import earlier_version
from corpustools.dataset.versions.snapshot import Snapshot
from corpustools.engine.records import trusted_records
from corpustools.io.readers import read, read_sentences
from corpustools.io.trusted import trusted_pairs
from corpustools.languages.pair import LanguagePair
from corpustools.recipe.plan import PairPlan
from corpustools.report.wording import counted
from corpustools.review.store import store_path
from corpustools.review.verdicts import load_verdicts
from corpustools.stages.former_text import published_under_former_keys
from corpustools.stages.splits.earlier import read_former_rows
from corpustools.stages.verdicts import apply_verdicts
from corpustools.text.normalize.homophones import HomophoneTable, load_tables, table_for
from corpustools.text.repair import repair
from corpustools.text.rows import as_records, keys_of, repair_sides, sentence_keys


@dataclass(frozen=True)
class SideInputs:
    """A stage gets one of these by having a field of its name."""

    trusted: pl.DataFrame
    excluded_keys: pl.Series
    verdicts: pl.DataFrame
    earlier_splits: pl.DataFrame | None
    earlier_version: Snapshot | None  # whose ids rows keep, also when the splits are drawn anew
    published_keys: pl.Series
    homophone_tables: dict[str, HomophoneTable]  # by side, those that are given rather than counted

    def frames(self) -> list[pl.DataFrame]:
        """The content, for a signature."""
        tables = pl.DataFrame({"tables": [repr(self.homophone_tables)]})
        keys = [self.excluded_keys.to_frame(), self.published_keys.to_frame()]
        return [self.trusted, *keys, self.verdicts, tables, pl.DataFrame(self.earlier_splits)]


def read_side_inputs(plan: PairPlan, pair: LanguagePair, out: Path) -> SideInputs:
    """The dataset in `out` is the earlier version, unless the settings name another or ask for new splits."""
    settings = plan.settings
    old = settings.keep_splits or (out if data_files(out) and not settings.resplit else None)
    verdicts = load_verdicts(out, settings.src, settings.tgt)
    splits = _read_earlier_splits(old, settings, pair, verdicts) if old else None
    earlier = earlier_version(out, settings.keep_splits)
    if earlier and not store_path(out).exists():
        _warn_of_missing_reviews(earlier)
    return SideInputs(
        trusted_pairs(trusted_records(plan), pair, settings.skip),
        _read_excluded(settings, pair),
        verdicts,
        splits,
        earlier,
        earlier.published_keys() if earlier else pl.Series(dtype=pl.UInt64),
        _read_homophones(old, settings, pair),
    )


def _warn_of_missing_reviews(earlier: Snapshot) -> None:
    """Reviews are not published, so a clone lacks them. Nor does `--keep-splits` bring them along."""
    if reviewed := sum(rows["review"].count() for rows in earlier.batches(["review"])):
        log.warning(
            f"Reviewers judged {counted(reviewed, 'row')} of {earlier.folder}, and this run has no verdicts: "
            "corrections are undone, and rejected rows return. To keep them, copy the folder reviews/ to the same "
            "place in this run's OUT, and clean again."
        )


def _read_excluded(settings: Settings, pair: LanguagePair) -> pl.Series:
    """The keys of the `--exclude` sentences, as either side would have them."""
    keys = [pl.Series(dtype=pl.UInt64)]
    for sentences in read_sentences(settings.exclude, read_options(settings)) if settings.exclude else ():
        for side, pack in pair.packs.items():
            keys.append(pl.Series(sentence_keys(repair(sentences, pack, settings.skip)["text"], side, pair)))
    return pl.concat(keys)


def _read_earlier_splits(old: Path, settings: Settings, pair: LanguagePair, verdicts: pl.DataFrame) -> pl.DataFrame:
    """The keys and the `split` of every row that the dataset has held, as published and as reviewers corrected it."""
    columns = ["_pair_key", *pair.key_columns]
    parts = []
    try:
        for batch in read([old], read_options(settings).for_side_files()):
            rows = repair_sides(as_records(batch), pair, settings.skip)
            corrected = apply_verdicts(rows, verdicts, pair).filter(review="corrected")
            for texts in filter(len, (rows, corrected)):
                parts.append(keys_of(texts, pair).select(*columns, split=texts["given_split"]))
    except InputError as error:
        raise InputError(f"The earlier splits cannot be read: {error} To draw new ones, give --resplit.") from None
    parts += read_former_rows(old, pair)
    with suppress(InputError, pl.exceptions.PolarsError):  # a clone has no ledger, and this run replaces a damaged one
        parts += published_under_former_keys(scan_ledger(old), pair, settings.skip)
    earlier = pl.concat(parts, how="diagonal")
    if earlier["split"].is_null().all():
        raise InputError(f"--keep-splits {old}: it has no splits. Give the OUT of an earlier run.")
    return earlier


def _read_homophones(old: Path | None, settings: Settings, pair: LanguagePair) -> dict[str, HomophoneTable]:
    packs = pair.packs
    if settings.homophones != "counted":
        return {side: table_for(pack, settings.homophones, settings.skip, {}) for side, pack in packs.items()}
    if old is None or not (old / HOMOPHONES).exists() or "homophones" in settings.skip:
        return {}
    tables = load_tables(old)
    return {side: table for side, pack in packs.items() if (table := tables.get(pack.language.code))}
