"""The records of one pair, from all its sources, each marked with what the recipe says of it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from corpustools.config import read_options
from corpustools.core.errors import InputError
from corpustools.core.ledger import FROZEN, HELD_OUT, ORIGINALS, SOURCE_MARKS, SPLITS, with_missing
from corpustools.core.summary import SourceSummary
from corpustools.io.readers import read, read_sets
from corpustools.languages.pair import LanguagePair
from corpustools.recipe.plan import PairPlan, SourcePart
from corpustools.recipe.reading import RecipeSource
from corpustools.review.verdicts import aligned_records


class Records:
    """It notes which origins each source gave, as they are read."""

    def __init__(self, plan: PairPlan) -> None:
        self._plan = plan
        self._origins: defaultdict[int, dict[str, None]] = defaultdict(dict)

    def read(self, pair: LanguagePair, out: Path, strict: bool) -> Iterator[pl.DataFrame]:
        """The sources, then the pairs of `--test` and those aligned in review, which are checked like any others."""
        return (with_missing(batch, SOURCE_MARKS) for batch in self._read(pair, out, strict))

    def _read(self, pair: LanguagePair, out: Path, strict: bool) -> Iterator[pl.DataFrame]:
        settings, parts = self._plan.settings, self._plan.parts
        unfrozen = {at for at, part in enumerate(parts) if part.source.frozen}
        sets = [part.inputs for part in parts]
        for at, batch in read_sets(sets, strict and not settings.resplit, settings.test + settings.exclude):
            source = parts[at].source
            if settings.resplit and not (source.split or source.frozen):
                batch = batch.drop("given_split")
            batch = _marked(_in_direction(batch, parts[at]), source)
            if source.frozen and strict:
                _require_readable(batch)
            self._origins[at] |= dict.fromkeys(batch["origin"].unique(maintain_order=True))
            unfrozen -= {at} if source.frozen and batch["frozen"].any() else set()
            yield batch
        if unfrozen:
            raise InputError(
                f"{parts[min(unfrozen)].source} is frozen, but none of its rows is in a test or validation set. "
                'Give it split = "test" or split = "validation".'
            )
        for batch in read(settings.test, read_options(settings).for_side_files()) if settings.test else ():
            yield batch.with_columns(given_split=pl.lit("test"))
        if pair.target:
            yield aligned_records(out, pair.source.language.code, pair.target.language.code)

    def sources(self) -> list[SourceSummary]:
        """What the recipe says of its sources, if it says anything. Call it when the records have been read."""
        sources = [part.source for part in self._plan.parts]
        if all(source == RecipeSource(source.files, settings=source.settings) for source in sources):
            return []
        return [
            {
                "name": source.name,
                "url": source.url,
                "license": source.license,
                "citation": source.citation,
                "domain": source.domain,
                "trusted": source.trusted,
                "frozen": source.frozen,
                "origins": list(self._origins[at]),
            }
            for at, source in enumerate(sources)
        ]


def trusted_records(plan: PairPlan) -> Iterator[pl.DataFrame]:
    """The pairs of `--trusted` and of the trusted sources."""
    if plan.settings.trusted:
        yield from read(plan.settings.trusted, read_options(plan.settings).for_side_files())
    for part in plan.parts:
        for _, batch in read_sets([part.inputs]) if part.source.trusted else ():
            yield _in_direction(batch, part)


def _in_direction(batch: pl.DataFrame, part: SourcePart) -> pl.DataFrame:
    if not part.is_turned:
        return batch
    return batch.with_columns(source_original="target_original", target_original="source_original")


def _marked(batch: pl.DataFrame, source: RecipeSource) -> pl.DataFrame:
    """A row's own domain outranks its source's."""
    if source.domain:
        batch = with_missing(batch, pl.Schema({"domain": pl.String})).with_columns(
            pl.col("domain").fill_null(source.domain)
        )
    if source.frozen:
        batch = batch.with_columns(frozen=pl.when(pl.col("given_split").is_in(HELD_OUT) & _is_row()).then(True))
    marks = {"_trusted": source.trusted, "_split_is_declared": source.split in SPLITS}
    return batch.with_columns(**{name: True for name, holds in marks.items() if holds})


def _is_row() -> pl.Expr:
    """False for the blank lines that end a file, and for a title or a header that is not in the pair's columns."""
    has_source, has_target = (pl.col(side).fill_null("").str.strip_chars() != "" for side in ORIGINALS)
    is_before_end = (has_source | has_target).cum_sum(reverse=True).over("origin") > 0
    return is_before_end & ((has_source & has_target) | pl.col("reason").ne_missing("header"))


def _require_readable(batch: pl.DataFrame) -> None:
    """What was read of such a record is not the benchmark's text, and leaving it out would change the benchmark too."""
    unread = batch.filter(FROZEN & pl.col("reason").is_in(["malformed", "bad_encoding"]))
    for origin, line, reason in unread.select("origin", "line", "reason").head(1).rows():
        raise InputError(
            f"{origin}, line {line}: this frozen row cannot be read ({reason}), so it cannot be published unchanged. "
            "Mend the line, or give its source the right encoding, delimiter or quoting."
        )
