"""Faults of a whole input, which no verdict on single rows would mend."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from corpustools.core.ledger import KEPT, SIDES, SWAP
from corpustools.languages.scripts import script_name, scripts_of
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Scores

LEAST_ROWS = 3  # fewer show nothing about the file
NEARLY_ALL = 0.8
_TELLING_LENGTH = 30  # characters; a shorter side seldom shows its language


class Diagnosis(CorpusStage):
    def measure(self, corpus: Corpus) -> Scores:
        corpus.findings.faults += [*_swapped_inputs(corpus), *_wrong_languages(corpus)]
        return {}


def _swapped_inputs(corpus: Corpus) -> Iterator[str]:
    """The inputs in which most sentences were turned round, or most rows of any length, as in a phrase book."""
    rows = corpus.scan().select("origin", "_source_length", swapped=pl.col("repairs").list.contains(SWAP))
    sentences = rows.filter(pl.col("_source_length") >= _TELLING_LENGTH)
    counts = pl.concat(each.group_by("origin").agg(pl.len(), pl.sum("swapped")) for each in (rows, sentences))
    swapped = counts.filter(pl.col("swapped") >= LEAST_ROWS, 2 * pl.col("swapped") > pl.col("len"))
    for origin in swapped.collect(engine="streaming")["origin"].unique().sort():
        yield (
            f"{origin}: the sides are swapped: {corpus.pair.tags['target']} stands first and "
            f"{corpus.pair.tags['source']} second. Give --columns 2,1, or a file pair in the other order. Without a "
            "header, you can also swap --src and --tgt."
        )


def _wrong_languages(corpus: Corpus) -> Iterator[str]:
    is_foreign = pl.col("reason").is_in(["wrong_language", "wrong_script"])
    wrong, passed = corpus.index.select(wrong=is_foreign.sum(), passed=KEPT.sum()).row(0)
    if wrong < max(LEAST_ROWS, NEARLY_ALL * (wrong + passed)):
        return
    found: Counter[tuple[str, str]] = Counter()
    for side in SIDES:
        counts = corpus.scan().group_by(f"{side}_language").len().drop_nulls().sort(pl.all())
        found.update({(side, language): count for language, count in counts.collect(engine="streaming").rows()})
    hint = "".join(f" The {side} looks like '{language}'." for (side, language), _ in found.most_common(1))
    expected = ", ".join(
        f"{language.tag} in {script_name(scripts[0])}" if (scripts := scripts_of(language)) else language.tag
        for language in corpus.pair.languages.values()
    )
    yield (
        f"{wrong:,} of {corpus.index.height:,} rows are not in the language or script given ({expected}).{hint} "
        "Check --src, --tgt and --columns; name an unusual script, as in hi-Latn; or turn the checks off with "
        "--skip wrong_language,wrong_script."
    )
