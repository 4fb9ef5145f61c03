"""Where the pairs of one dataset tell each other which sentences they have in which split."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpustools.core.ledger import FROZEN, HELD_OUT, KEPT, SPLITS
from corpustools.languages.pair import LanguagePair
from corpustools.stages.corpus import Corpus
from corpustools.stages.splits.overlap import GIVEN_SPLIT, kept_in

_SPLIT = pl.Enum(SPLITS)
_HELD = pl.Schema({"key": pl.UInt64(), "text": pl.String(), "split": _SPLIT, "frozen": pl.Boolean()})


@dataclass(frozen=True)
class SplitBoard:
    """One pair's view of a folder that all share. It has a hash of each sentence, and the text of the held-out ones.

    The files are sorted by language, so that a pair reads only those of its own two.
    """

    folder: Path
    pair_name: str

    def post_fixed(self, corpus: Corpus, earlier: pl.DataFrame | None) -> None:
        """Before any pair draws: the splits that the input gives, and those of the earlier version."""
        keys = corpus.pair.key_columns
        known = [corpus.index.select(*keys, split=pl.when(KEPT).then(GIVEN_SPLIT))]
        known += [] if earlier is None else [earlier.select(*keys, pl.col("split").cast(_SPLIT))]
        self._post_keys(pl.concat(known), corpus.pair)

    def post_drawn(self, corpus: Corpus) -> None:
        """The pair's own splits, in place of the fixed ones."""
        self._post_keys(corpus.index.filter(KEPT), corpus.pair)
        columns = [*corpus.pair.packs, *corpus.pair.key_columns]
        held = corpus.rows(corpus.ids(kept_in(*HELD_OUT)), [*columns, "frozen"])
        for side, language in corpus.pair.languages.items():
            sentences = held.select(key=f"_{side}_key", text=side, split="split", frozen=FROZEN).cast(_HELD)
            self._write(sentences, "held", language.code, side)

    def splits_of(self, corpus: Corpus) -> pl.Series:
        """For each row, the split in which another pair has one of its sentences. Of several, test comes first."""
        found = []
        for side, language in corpus.pair.languages.items():
            own = corpus.index.lazy().select(key=f"_{side}_key")
            posted = self._of_others("keys", language.code).join(own, on="key", how="semi")
            splits = posted.group_by("key").agg(pl.col("split").to_physical().max())
            found.append(own.join(splits, on="key", how="left", maintain_order="left").collect(engine="streaming"))
        numbers = pl.select(pl.max_horizontal(rows["split"] for rows in found)).to_series()
        return pl.Series("split", SPLITS).gather(numbers)

    def held_out(self, code: str) -> pl.DataFrame:
        """The `key`, `text`, `split` and `frozen` of the sentences in a language that other pairs hold out."""
        return self._of_others("held", code).unique(["key", "split", "frozen"], maintain_order=True).collect()

    def _post_keys(self, rows: pl.DataFrame, pair: LanguagePair) -> None:
        for side, language in pair.languages.items():
            self._write(rows.select(key=f"_{side}_key", split="split").drop_nulls(), "keys", language.code, side)

    def _write(self, rows: pl.DataFrame, kind: str, code: str, side: str) -> None:
        (self.folder / kind / code).mkdir(parents=True, exist_ok=True)
        rows.write_parquet(self.folder / kind / code / f"{self.pair_name}.{side}")

    def _of_others(self, kind: str, code: str) -> pl.LazyFrame:
        files = sorted(path for path in (self.folder / kind / code).glob("*") if path.stem != self.pair_name)
        return pl.scan_parquet(files, glob=False) if files else _HELD.to_frame().lazy()
