"""Faults of a whole input, which no verdict on single rows would mend."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpustools.core.ledger import KEPT, ORIGINALS, SIDES, SWAP
from corpustools.languages.scripts import script_name, scripts_of
from corpustools.models.langid.legibility import SENTENCE, private_font, why_illegible, wrong_code_page
from corpustools.stages.corpus import Corpus
from corpustools.stages.stage import CorpusStage, Group, Reason, Scores
from corpustools.text.scan import Offsets

LEAST_ROWS = 3  # fewer show nothing about the file
NEARLY_ALL = 0.8
_ROWS_OF_AN_INPUT, _MOST_INPUTS = 200, 250  # that are read for legibility
_LONGEST_READ = 500  # characters of a row


@dataclass
class Diagnosis(CorpusStage):
    skip: tuple[str, ...]

    reasons = (Reason("illegible", "A side of its input does not look like its language at all.", Group.LANGUAGE),)

    def measure(self, corpus: Corpus) -> Scores:
        is_wanted = {"illegible", "wrong_language"}.isdisjoint(self.skip)
        illegible = dict(_illegible_inputs(corpus)) if is_wanted else {}
        corpus.findings.faults += [*_swapped_inputs(corpus), *illegible.values(), *_wrong_languages(corpus)]
        if not illegible:
            return {"_illegible": pl.lit(False)}
        run = corpus.origins["id"].search_sorted(corpus.ids(pl.repeat(True, pl.len())), side="right") - 1
        return {"_illegible": corpus.origins["origin"].is_in(list(illegible)).gather(run)}


def _illegible_inputs(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """Each input whose kept rows do not look like their language, with a message."""
    sample = corpus.rows(_ids_from_each_input(corpus), ["origin", *corpus.pair.packs])
    for (origin,), rows in sample.group_by("origin", maintain_order=True):
        for side, language in corpus.pair.languages.items():
            texts = rows[side].str.head(_LONGEST_READ)
            if cause := private_font(texts) or why_illegible(texts.filter(rows["reason"].is_null()), language):
                advice = "Convert the file or check --src and --tgt. If the text is right, add --skip illegible."
                yield origin, f"{origin}: the {side} does not look like {language.name}. {cause} {advice}"
                break


def _ids_from_each_input(corpus: Corpus) -> Offsets:
    """Ids from all over each of the largest inputs: of kept rows, and of those that may be in a font's own glyphs."""
    kept = corpus.ids(KEPT | (pl.col("reason") == "not_language")).to_numpy()
    runs = defaultdict(list)
    starts = np.searchsorted(kept, corpus.origins["id"].to_numpy().astype(kept.dtype))
    for origin, ids in zip(corpus.origins["origin"], np.split(kept, starts[1:]), strict=True):
        runs[origin].append(ids)
    largest = sorted(map(np.concatenate, runs.values()), key=len, reverse=True)[:_MOST_INPUTS]
    return np.concatenate([ids[:: len(ids) // _ROWS_OF_AN_INPUT + 1] for ids in largest])


def _swapped_inputs(corpus: Corpus) -> Iterator[str]:
    """The inputs in which most sentences were turned round, or most rows of any length, as in a phrase book."""
    rows = corpus.scan().select("origin", "_source_length", swapped=pl.col("repairs").list.contains(SWAP))
    sentences = rows.filter(pl.col("_source_length") >= SENTENCE)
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
    as_read = corpus.rows(corpus.ids(is_foreign).head(_ROWS_OF_AN_INPUT), ORIGINALS)
    for side, language in corpus.pair.languages.items():
        if cause := wrong_code_page(as_read[f"{side}_original"].str.head(_LONGEST_READ), language):
            hint = f" The {side} is in the wrong code page. {cause}"
    expected = ", ".join(
        f"{language.tag} in {script_name(scripts[0])}" if (scripts := scripts_of(language)) else language.tag
        for language in corpus.pair.languages.values()
    )
    yield (
        f"{wrong:,} of {corpus.index.height:,} rows are not in the language or script given ({expected}).{hint} "
        "Check --src, --tgt and --columns; name an unusual script, as in hi-Latn; or turn the checks off with "
        "--skip wrong_language,wrong_script."
    )
