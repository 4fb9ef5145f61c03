"""From documents' sentences to beads."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import numpy as np
import polars as pl

from corpustools.core.progress import log
from corpustools.languages.pair import LanguagePair
from corpustools.models.aligner.beads import Bead, Documents
from corpustools.models.aligner.reorder import reorder
from corpustools.models.aligner.search import search
from corpustools.models.aligner.sentences import Sentences
from corpustools.models.encoders import Encoder, EncoderOptions

BATCH = 50_000  # sentences of both sides that are aligned, and learned from, together


def align_all(
    documents: Sequence[Documents], pair: LanguagePair, trusted: pl.DataFrame, mode: str, options: EncoderOptions
) -> list[list[Bead]]:
    """The beads of each pair of repaired documents. What is learned from one pair helps the others."""
    encoder = _encoder_for(pair, mode, options)
    starts = accumulate((len(source) + len(target) for source, target in documents), initial=0)
    found = []
    for _, members in groupby(zip(documents, starts, strict=False), lambda member: member[1] // BATCH):
        found += _align([pair for pair, _ in members], trusted, encoder, mode == "labse")
    return [reorder(beads, pair, encoder) for beads, pair in zip(found, documents, strict=True)] if encoder else found


def _encoder_for(pair: LanguagePair, mode: str, options: EncoderOptions) -> Encoder | None:
    if mode in ("lexical", "off"):
        return None
    encoder = options.load()
    if unknown := [language.name for language in pair.languages.values() if not encoder.knows(language)]:
        log.info("LaBSE does not know %s, so a lexical model aligns alone. --trusted pairs help it.", unknown[0])
        return None
    return encoder


def _align(
    documents: Sequence[Documents], trusted: pl.DataFrame, encoder: Encoder | None, embed_all: bool
) -> list[list[Bead]]:
    source, target = (_numbered([pair[side] for pair in documents]) for side in (0, 1))
    found: list[list[Bead]] = [[] for _ in documents]
    if source.height and target.height:
        beads, *verdicts = search(Sentences(source), Sentences(target), trusted, encoder, embed_all)
        rows, columns = source["number"].to_list(), target["number"].to_list()
        before = source["document"].to_numpy()[beads.i - 1], target["document"].to_numpy()[beads.j - 1]
        table = np.column_stack([np.where(beads.a > 0, *before), beads.i, beads.a, beads.j, beads.b])
        for (owner, i, a, j, b), verdict in zip(table.tolist(), np.column_stack(verdicts).tolist(), strict=True):
            found[owner].append(Bead(tuple(rows[i - a : i]), tuple(columns[j - b : j]), *verdict))
    return [list(_with_the_rest(beads, *map(len, pair))) for beads, pair in zip(found, documents, strict=True)]


def _numbered(documents: Sequence[Sequence[str]]) -> pl.DataFrame:
    """The sentences that are not blank."""
    rows = [(owner, *row) for owner, texts in enumerate(documents) for row in enumerate(texts) if row[1].strip()]
    return pl.DataFrame(rows, {"document": pl.Int64, "number": pl.Int64, "text": pl.String}, orient="row")


def _with_the_rest(beads: list[Bead], sources: int, targets: int) -> Iterator[Bead]:
    """The beads, and among them one for each sentence that they leave out."""
    source = sorted(set(range(sources)) - {i for bead in beads for i in bead.source}, reverse=True)
    target = sorted(set(range(targets)) - {j for bead in beads for j in bead.target}, reverse=True)
    end = Bead((sources,), (targets,), 1)
    for bead in [*beads, end]:
        while source and bead.source and source[-1] < bead.source[0]:
            yield Bead((source.pop(),), (), 1.0)
        while target and bead.target and target[-1] < bead.target[0]:
            yield Bead((), (target.pop(),), 1.0)
        if bead is not end:
            yield bead
