"""Good rows that are left out on request."""

from dataclasses import dataclass

import polars as pl

from corpustools.core.amounts import count_of
from corpustools.core.errors import InputError
from corpustools.core.ledger import APPROVED, KEPT
from corpustools.stages.corpus import Corpus
from corpustools.stages.former_text import former_keys
from corpustools.stages.stage import CorpusStage, Group, Reason, Scores


def _on_request(name: str, meaning: str, group: Group) -> tuple[Reason]:
    return (Reason(name, meaning, group, can_skip=False, yields_to_review=False),)


@dataclass
class Exclude(CorpusStage):
    excluded_keys: pl.Series
    skip: tuple[str, ...]

    reads = ("_source_key", "_target_key")
    reasons = _on_request("excluded", "A side is a sentence of a benchmark given with --exclude.", Group.SPLITS)

    @property
    def is_on(self) -> bool:
        return not self.excluded_keys.is_empty()

    def measure(self, corpus: Corpus) -> Scores:
        is_known = pl.any_horizontal(pl.col(corpus.pair.key_columns).is_in(self.excluded_keys.implode()))
        formerly = former_keys(corpus, self.skip).filter(is_known)["id"]
        return {"_excluded": is_known | pl.int_range(1, pl.len() + 1).is_in(formerly.implode())}


@dataclass
class KeepBest(CorpusStage):
    """Approved pairs come first, then those with the highest adequacy. The hash settles ties."""

    keep_best: str | None

    reads = ("adequacy", "_pair_key")
    reasons = _on_request(
        "not_among_best",
        "The pair scores lower than those that --keep-best asked for, or has no score.",
        Group.TRANSLATION,
    )

    @property
    def is_on(self) -> bool:
        return self.keep_best is not None

    def measure(self, corpus: Corpus) -> Scores:
        kept = corpus.index.lazy().with_row_index("id", 1).filter(KEPT)
        total = corpus.index["reason"].null_count()
        count = count_of(str(self.keep_best), total, "--keep-best")
        if count < total and corpus.index["adequacy"].is_null().all():
            raise InputError("--keep-best: these pairs are too few to be scored. Add --trusted pairs, or leave it out.")
        ranked = kept.sort(APPROVED, "adequacy", "_pair_key", descending=True, nulls_last=True)
        rest = ranked.slice(count).select("id", is_below=True).collect()
        return {"_not_among_best": corpus.spread(rest["id"], rest["is_below"])}
