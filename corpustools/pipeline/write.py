"""Pass 3: each shard's ledger and data files, and a digest of them all."""

import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpustools.files import remove_scratch_files
from corpustools.ledger import KEPT, LEDGER, metadata_columns, with_missing
from corpustools.outputs.data import data_rows, extra_columns, write_data, write_parquet
from corpustools.outputs.digest import Digest, digest, merge
from corpustools.pipeline.intake import Tally
from corpustools.settings import Settings
from corpustools.shards.corpus import Corpus
from corpustools.sides import packs_of
from corpustools.text import homophones
from corpustools.text.normalize import normalize

Tables = Mapping[str, homophones.Table]  # by side


@dataclass(frozen=True)
class Writer:
    """Writes any shard of one run, with the same columns for all."""

    out: Path
    settings: Settings
    metadata: list[str]
    extras: list[str] | None  # the data files' columns after the text; None when only the audit is written
    homophones: Tables
    parts: Mapping[int, str]  # each shard's number, by its first id
    origins: pl.DataFrame  # as `Corpus.origins`

    def write(self, rows: pl.DataFrame) -> Digest:
        part = self.parts[rows["id"][0]]
        rows = with_missing(rows, pl.Schema(dict.fromkeys(self.metadata, pl.String)))
        write_parquet(rows.select(*LEDGER, *self.metadata), self.out / "audit" / "ledger" / f"part-{part}.parquet")

        kept = rows.filter(KEPT)
        normalized = pl.DataFrame(
            {
                side: normalize(kept[side], pack, self.settings, self.homophones[side])
                for side, pack in packs_of(self.settings).items()
            }
        )
        if self.extras is not None:
            variants = {"default": kept, "normalized": kept.with_columns(normalized)}
            data = {name: data_rows(texts, self.extras, self.settings) for name, texts in variants.items()}
            write_data(self.out, part, data, kept["split"])
        return digest(
            rows.with_columns(_duplicate_origin=self._origin_of(rows["duplicate_of"])), normalized, self.settings
        )

    def data_schema(self) -> pl.Schema:
        nothing = pl.DataFrame(schema={**LEDGER, **dict.fromkeys(self.metadata, pl.String)})
        return data_rows(nothing, self.extras or [], self.settings).schema

    def _origin_of(self, ids: pl.Series) -> pl.Expr:
        runs = self.origins["id"].search_sorted(ids.fill_null(1), side="right") - 1
        return pl.when(ids.is_not_null()).then(self.origins["origin"].gather(runs))


def prepare_writer(
    corpus: Corpus, tally: Tally, settings: Settings, given: Tables, private: list[str], with_data: bool
) -> Writer:
    scores = [name for name in ("adequacy", "labse") if corpus.index[name].is_not_null().any()]
    filled = [name for name in tally.filled if name != "origin" or corpus.origins["origin"].n_unique() > 1]
    return Writer(
        corpus.work / "written",
        settings,
        metadata_columns(tally.filled),
        extra_columns([*filled, *scores], private) if with_data else None,
        _homophone_tables(corpus, settings, given),
        {shard.start + 1: f"{number:05}" for number, shard in enumerate(corpus.shards)},
        corpus.origins,
    )


def write_shards(corpus: Corpus, writer: Writer) -> tuple[Path, Digest]:
    """A folder that holds every shard's files and nothing else, and the digest."""
    whole = merge(corpus.map("Writing", writer.write))
    staging = corpus.work / "staging"
    # The checkpoints vouch for files that now move, so they go first.
    for folder in (corpus.work / "Writing", staging):
        shutil.rmtree(folder, ignore_errors=True)
    remove_scratch_files(writer.out)
    return writer.out.rename(staging), whole


def _homophone_tables(corpus: Corpus, settings: Settings, given: Tables) -> Tables:
    tables = {}
    for side, pack in packs_of(settings).items():
        counts: Counter[str] = Counter()
        if pack.key_fold and side not in given:
            counts = sum(
                corpus.map(f"Counting {side} homophones", _count_letters, side, settings, columns=[side]), counts
            )
        tables[side] = given.get(side) or homophones.table_for(pack, settings, counts)
    return tables


def _count_letters(rows: pl.DataFrame, side: str, settings: Settings) -> Counter[str]:
    return homophones.count_letters(rows.filter(split="train")[side], packs_of(settings)[side], settings)
