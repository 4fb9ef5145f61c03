"""The pairs of sentences that may be translations in aligned articles, each with the features that judge it.

The candidates are the aligner's beads, their parts, and sentences that fit each other though they are out of order.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from corpustools.core.ledger import SIDES
from corpustools.models.aligner import Bead, DocumentPair
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.aligner.relatedness import find_unrelated
from corpustools.models.aligner.side import lengths_of
from corpustools.models.lexical.model import LexicalModel
from corpustools.models.lexical.tokens import stems
from corpustools.models.mining.terms import sounds

FEATURES = (
    *("aligned", "is_bead", "is_part", "is_joined", "size", "length_misfit", "stems", "sounds", "lift"),
    *("least_margin", "most_margin", "article_lift", "article_margin", "article_paired", "article_size"),
    *("lift_before", "lift_after"),
)

_REACH = 25  # sentences on either side of the aligner's path
_FOLDS, _BLOCK = 5, 40  # the folds take turns by article, and in a long article by blocks of sentences
_LIKELY = 0.5  # less likely beads are not learned from
_SLACK = 10  # characters added to a length, so that those of short lines say little
_CLOSE = -2.0  # a pair that trails its best rival by more is a candidate only if the aligner proposed it
_NEAR = 3  # beads
_NUMBERS = [f"{side}_sentences" for side in SIDES]
_SPANS = pl.Schema(
    {"article": pl.Int64(), **dict.fromkeys(_NUMBERS, pl.List(pl.Int64())), "aligned": pl.Float64()}
    | dict.fromkeys(SIDES, pl.String())
)


def paired_beads(documents: Sequence[DocumentPair], found: Sequence[Sequence[Bead]]) -> pl.DataFrame:
    """The beads with two sides: their `article`, their sentences' numbers and texts, and how surely `aligned`.

    `is_related` tells whether the two articles seem to be translations.
    """
    unrelated = find_unrelated(documents, found)
    rows = [
        (article, bead.source, bead.target, bead.confidence, *bead.texts(texts), not unrelated[article])
        for article, (texts, beads) in enumerate(zip(documents, found, strict=True))
        for bead in beads
        if bead.paired
    ]
    return pl.DataFrame(rows, _SPANS | {"is_related": pl.Boolean()}, orient="row")


def find_candidates(documents: Sequence[DocumentPair], beads: pl.DataFrame, known: Knowledge) -> pl.DataFrame:
    """Each candidate's place, texts and `FEATURES`. Words are learned from the `paired_beads` of related articles."""
    beads = beads.with_columns(is_joined=pl.sum_horizontal(pl.col(_NUMBERS).list.len()) > 2)
    pairs = pl.concat([_cells(documents, beads), beads.filter("is_joined").with_columns(is_bead=True)], how="diagonal")
    lessons = beads.filter("is_related", pl.col("aligned") > _LIKELY)
    pairs = _with_margins(_with_evidence(pairs.with_columns(pl.col("is_part").fill_null(False)), lessons, known))
    pairs = _with_context(pairs, documents).filter((pl.col("aligned") > 0) | (pl.col("least_margin") > _CLOSE))
    signed_logs = ("stems", "sounds", "lift", "least_margin", "most_margin")
    return pairs.with_columns(pl.col(signed_logs).arcsinh()).select(*dict.fromkeys([*_SPANS, *FEATURES]))


def _cells(documents: Sequence[DocumentPair], beads: pl.DataFrame) -> pl.DataFrame:
    """Each source sentence with each target sentence near the aligner's path."""
    source, target = (
        pl.DataFrame(
            _numbered(documents, at), {"article": pl.Int64, _NUMBERS[at]: pl.Int64, side: pl.String}, orient="row"
        )
        for at, side in enumerate(SIDES)
    )
    parts = beads.drop(SIDES).explode(_NUMBERS[0]).explode(_NUMBERS[1])
    path = parts.group_by("article", _NUMBERS[0]).agg(centre=pl.min(_NUMBERS[1]))
    centre = pl.col("centre").forward_fill().backward_fill().over("article").fill_null(0)
    cells = (
        source.join(path, ["article", _NUMBERS[0]], "left", maintain_order="left")
        .with_columns(centre=centre)
        .with_columns(pl.int_ranges(pl.col("centre") - _REACH, pl.col("centre") + _REACH + 1).alias(_NUMBERS[1]))
        .explode(_NUMBERS[1])
        .join(target, ["article", _NUMBERS[1]], maintain_order="left")
        .join(parts, ["article", *_NUMBERS], "left", maintain_order="left")
    )
    return cells.select(
        "article",
        *(pl.concat_list(name) for name in _NUMBERS),
        pl.col("aligned").fill_null(0),
        *SIDES,
        is_bead=pl.col("is_joined").not_().fill_null(False),
        is_part="is_joined",
        is_joined=False,
    )


def _numbered(documents: Sequence[DocumentPair], side: int) -> Iterator[tuple[int, int, str]]:
    for article, texts in enumerate(documents):
        yield from ((article, number, text) for number, text in enumerate(texts[side]) if text.strip())


def _with_evidence(pairs: pl.DataFrame, lessons: pl.DataFrame, known: Knowledge) -> pl.DataFrame:
    """Log-likelihood ratios by `stems` and by `sounds`, from models that did not learn from the pair's own article."""
    fold = (pl.col("article") + pl.col(_NUMBERS[0]).list.first() // _BLOCK) % _FOLDS
    folds, lesson_folds = (frame.select(fold).to_series().to_numpy() for frame in (pairs, lessons))
    examples = pl.concat([lessons.select(SIDES), known.trusted.select(SIDES)])
    weights = [np.append(lesson_folds != own, np.ones(len(known.trusted))) for own in range(_FOLDS)]
    models = {
        "stems": LexicalModel.train(examples, weights, (stems, stems), table=known.table),
        "sounds": LexicalModel.train(examples, weights, (sounds, sounds)),
    }
    scores = {name: np.zeros(len(pairs)) for name in models}
    log_lengths = np.zeros((2, len(pairs)))
    for own in np.unique(folds):
        chosen = pairs.filter(folds == own)
        texts = [chosen[side].unique(maintain_order=True) for side in SIDES]
        rows = [chosen[it.name].replace_strict(it, np.arange(len(it))).to_numpy() for it in texts]
        log_lengths[:, folds == own] = [np.log(lengths_of(it) + _SLACK)[at] for it, at in zip(texts, rows, strict=True)]
        for name, model in models.items():
            scores[name][folds == own] = model.score(texts[0], texts[1], rows, own)
    ratio = pl.col("log_ratio")
    return pairs.with_columns(**scores, log_ratio=log_lengths[1] - log_lengths[0], size=log_lengths[0]).with_columns(
        length_misfit=(ratio - ratio.filter("is_bead").median().fill_null(0)).abs()
    )


def _with_margins(pairs: pl.DataFrame) -> pl.DataFrame:
    """How far a pair's evidence is above the best of those that share a sentence with it, and above their mean."""
    evidence = pl.col("evidence")
    pairs = pairs.with_row_index("row").with_columns(evidence=pl.col("stems") + pl.col("sounds") / 2)
    margins, lifts = [], []
    for numbers in _NUMBERS:
        sentence = "article", numbers
        uses = pairs.select("row", "evidence", *sentence).explode(numbers)
        uses = uses.with_columns(
            best=evidence.max().over(sentence),
            second=pl.when(pl.len() > 1).then(evidence.top_k(2).min()).otherwise(0).over(sentence),
            others=((evidence.sum() - evidence) / pl.len()).over(sentence),
        )
        rival = pl.when(evidence == pl.col("best")).then("second").otherwise("best")
        own = uses.group_by("row", maintain_order=True).agg(
            margin=(evidence - rival).min(), lift=(evidence - pl.col("others")).mean()
        )
        margins.append(own["margin"].to_numpy())
        lifts.append(own["lift"].to_numpy())
    return pairs.with_columns(least_margin=np.minimum(*margins), most_margin=np.maximum(*margins), lift=sum(lifts) / 2)


def _with_context(pairs: pl.DataFrame, documents: Sequence[DocumentPair]) -> pl.DataFrame:
    """How well the article's beads fit: all of them, and the few before and after each pair."""
    pairs = pairs.with_columns(place=pl.col(_NUMBERS[0]).list.first()).sort("article", "place", "row")
    beads = pairs.filter("is_bead").select(
        "article", "place", "aligned", pl.col("lift", "most_margin").arcsinh(), last=pl.col(_NUMBERS[0]).list.last()
    )
    sizes = np.array([max(min(sum(map(bool, side)) for side in texts), 1) for texts in documents])
    articles = beads.group_by("article").agg(
        article_lift=pl.sum("lift") / (pl.len() + 1),
        article_margin=pl.sum("most_margin") / (pl.len() + 1),
        article_paired=pl.sum("aligned"),
    )
    near = pl.col("lift").rolling_sum(_NEAR, min_samples=1)
    before = beads.select("article", place=pl.col("last") + 1, lift_before=near.over("article") / _NEAR)
    after = beads.reverse().select("article", place=pl.col("place") - 1, lift_after=near.over("article") / _NEAR)
    pairs = (
        pairs.join_asof(before, on="place", by="article", check_sortedness=False)
        .join_asof(after.reverse(), on="place", by="article", strategy="forward", check_sortedness=False)
        .join(articles, "article", "left", maintain_order="left")
    )
    size = pl.Series(sizes[pairs["article"].to_numpy()])
    return pairs.with_columns(
        pl.col("lift_before", "lift_after").fill_null(pl.col("article_lift")),
        article_paired=pl.col("article_paired") / size,
        article_size=size.clip(upper_bound=_REACH).log(),
    ).fill_null(0)
