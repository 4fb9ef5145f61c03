"""The last pass: each shard's ledger and data files, and a digest of them all."""

import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from corpustools.core.files import remove_scratch_files
from corpustools.core.layout import VARIANTS, data_file, ledger_file
from corpustools.core.ledger import KEPT, LEDGER, with_missing
from corpustools.dataset.data import data_rows, write_parquet
from corpustools.engine.signature import sign_frames
from corpustools.languages.packs import Pack
from corpustools.languages.pair import LanguagePair
from corpustools.report.digest import Digest, digest, merge
from corpustools.stages.corpus import Corpus
from corpustools.stages.sources import with_frozen_as_given
from corpustools.text.normalize import homophones, normalize

Tables = Mapping[str, homophones.HomophoneTable]  # by side
_LASTING = {"id": "lasting:id", "duplicate_of": "lasting:duplicate_of"}  # the index takes these to the shards


@dataclass(frozen=True)
class Writer:
    """Writes any shard of one run, with the same columns for all."""

    pair: LanguagePair
    scores: list[str]  # the ledger's columns after the fixed ones: the stages' own, and then the input's
    metadata: list[str]
    extras: list[str] | None  # the data files' columns after the text; None when only the audit is written
    homophones: Tables
    skip: tuple[str, ...]
    tokenize: bool
    corpus_rows: int

    def write_all(self, corpus: Corpus, ids: pl.Series | None) -> tuple[Path, Digest]:
        """A folder that holds every shard's files and nothing else, and the digest. `ids` replace the positions."""
        work, staging = corpus.work / "writing", corpus.work / "staging"
        if ids is not None:
            lasting = {_LASTING["id"]: ids, _LASTING["duplicate_of"]: ids.gather(corpus.index["duplicate_of"] - 1)}
            corpus, work = (
                replace(corpus, index=corpus.index.with_columns(**lasting)),
                work / sign_frames([ids.to_frame()]),
            )
        parts = {shard.start + 1: f"{number:05}" for number, shard in enumerate(corpus.shards)}
        files, checkpoints = work / "files", work / "checkpoints"
        whole = merge(replace(corpus, work=checkpoints).map("Writing", self.write, files, parts, corpus.origins))
        # The checkpoints vouch for files that now move, so they go first.
        for folder in (checkpoints, staging):
            shutil.rmtree(folder, ignore_errors=True)
        remove_scratch_files(files)
        return files.rename(staging), whole

    def write(self, rows: pl.DataFrame, out: Path, parts: Mapping[int, str], origins: pl.DataFrame) -> Digest:
        """`parts` has each shard's number by its first id, and `origins` is the corpus's."""
        part, copies = parts[rows["id"][0]], rows["duplicate_of"]
        rows = rows.with_columns(_position="id", **{name: it for name, it in _LASTING.items() if it in rows})
        rows = with_missing(with_frozen_as_given(rows), pl.Schema(dict.fromkeys(self.metadata, pl.String)))
        write_parquet(rows.select(*LEDGER, *self.scores, *self.metadata), out / ledger_file(part))

        kept = rows.filter(KEPT)
        normalized = kept.select(
            normalize(kept[side], pack, self.homophones[side], self.skip, self.tokenize).alias(side)
            for side, pack in self.pair.packs.items()
        )
        if self.extras is not None:
            for variant, texts in zip(VARIANTS, (kept, kept.with_columns(normalized)), strict=True):
                data = data_rows(texts, self.extras, self.pair)
                for split in kept["split"].unique():
                    write_parquet(data.filter(kept["split"] == split), out / data_file(variant, split, part))
        runs = origins["id"].search_sorted(copies.fill_null(1), side="right") - 1
        rows = rows.with_columns(_duplicate_origin=pl.when(copies.is_not_null()).then(origins["origin"].gather(runs)))
        return digest(rows, normalized, self.pair, self.skip, self.corpus_rows)

    def data_schema(self) -> pl.Schema:
        nothing = pl.DataFrame(schema={**LEDGER, **dict.fromkeys(self.metadata, pl.String)})
        return data_rows(nothing, self.extras or [], self.pair).schema


def homophone_tables(corpus: Corpus, given: Tables, skip: tuple[str, ...]) -> Tables:
    """Each side's table: the given one, or else one counted in the train split."""
    packs = corpus.pair.packs
    counted = {side: pack for side, pack in packs.items() if pack.homophones and side not in given}
    shards = [*corpus.map("Counting homophones", _count_letters, counted, skip, columns=[*counted])] if counted else []
    tables = {side: given.get(side, {}) for side in packs}
    for side, pack in counted.items():
        tables[side] = homophones.table_for(pack, "counted", skip, sum((it[side] for it in shards), Counter()))
    return tables


def outdated_tables(pair: LanguagePair, kept: Tables) -> list[str]:
    """A note for each table that was kept from an earlier version, and folds less than a new one would."""
    return [
        f"The kept homophone table for {pair.languages[side].name} leaves some spellings that a new one folds. "
        "To replace it and keep the splits, give --homophones standard."
        for side, table in kept.items()
        if not {*table, *table.values()} >= homophones.table_for(pair.packs[side], "standard", (), {}).keys()
    ]


def _count_letters(rows: pl.DataFrame, packs: Mapping[str, Pack], skip: tuple[str, ...]) -> dict[str, Counter[str]]:
    train = rows.filter(split="train")
    return {side: homophones.count_letters(train[side], pack, skip) for side, pack in packs.items()}
