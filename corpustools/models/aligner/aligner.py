"""The aligner's entry point: batches documents for the search, and turns its arrays into each document's beads."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import numpy as np

from corpustools.core.progress import log
from corpustools.languages.pair import LanguagePair
from corpustools.models.aligner import Bead, DocumentPair
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.aligner.reorder import reorder
from corpustools.models.aligner.search import search
from corpustools.models.aligner.side import DocumentSide
from corpustools.models.encoders import Encoder, EncoderOptions

BATCH = 50_000  # sentences of both sides that are aligned, and learned from, together


def align_all(
    documents: Sequence[DocumentPair], pair: LanguagePair, known: Knowledge, mode: str, options: EncoderOptions
) -> list[list[Bead]]:
    """The beads of each pair of repaired documents. What is learned from one pair helps the others."""
    encoder = None if mode in ("lexical", "off") else options.load()
    if encoder and (unknown := encoder.unknown_languages(pair)):
        log.info("LaBSE does not know %s, so a lexical model aligns alone. --trusted pairs help it.", unknown[0])
        encoder = None
    starts = accumulate((len(source) + len(target) for source, target in documents), initial=0)
    found = []
    for _, members in groupby(zip(documents, starts, strict=False), lambda member: member[1] // BATCH):
        found += _align([texts for texts, _ in members], known, encoder, mode == "labse")
    return [reorder(*both, encoder) for both in zip(found, documents, strict=True)] if encoder else found


def _align(
    documents: Sequence[DocumentPair], known: Knowledge, encoder: Encoder | None, embed_all: bool
) -> list[list[Bead]]:
    source, target = (DocumentSide([texts[side] for texts in documents]) for side in (0, 1))
    found: list[list[Bead]] = [[] for _ in documents]
    if source and target:
        beads, confidence, support = search(source, target, known, encoder, embed_all)
        owners = np.where(beads.a > 0, source.document[beads.i - 1], target.document[beads.j - 1])
        numbers = beads.spans[0].of(source.numbers), beads.spans[1].of(target.numbers)
        for owner, bead in zip(owners, map(Bead, *numbers, confidence.tolist(), support.tolist()), strict=True):
            found[owner].append(bead)
    return [
        list(_with_left_out_sentences(beads, *map(len, texts))) for beads, texts in zip(found, documents, strict=True)
    ]


def _with_left_out_sentences(beads: list[Bead], sources: int, targets: int) -> Iterator[Bead]:
    """The beads, with a one-sided bead put in place for each sentence that they leave out, such as a blank line."""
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
