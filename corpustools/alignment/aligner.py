"""From documents' sentences to beads."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import numpy as np
import polars as pl

from corpustools.adequacy.encoders import Encoder, load_encoder
from corpustools.alignment.beads import Bead, Documents
from corpustools.alignment.reorder import reorder
from corpustools.alignment.search import search
from corpustools.alignment.sentences import Sentences
from corpustools.errors import InputError
from corpustools.pipeline.side_inputs import read_trusted
from corpustools.progress import log
from corpustools.settings import Settings
from corpustools.sides import languages_of, packs_of
from corpustools.text.repair import repair

BATCH = 50_000  # sentences of both sides that are aligned, and learned from, together
_SURE = 0.99


def align_documents(source: Sequence[str], target: Sequence[str], settings: Settings) -> list[Bead]:
    """Beads in the source's order, which hold every sentence once."""
    require_target(settings)
    return align_all([repaired((source, target), settings)], settings, read_trusted(settings))[0]


def require_target(settings: Settings) -> None:
    if settings.tgt is None:
        raise InputError("Aligning needs two languages. Name the target's with --tgt, such as --tgt bm.")


def repaired(documents: Documents, settings: Settings) -> Documents:
    source, target = (
        repair(pl.Series(texts, dtype=pl.String), pack, settings)["text"].fill_null("").to_list()
        for texts, pack in zip(documents, packs_of(settings).values(), strict=True)
    )
    return source, target


def align_all(documents: Sequence[Documents], settings: Settings, trusted: pl.DataFrame) -> list[list[Bead]]:
    """The beads of each pair of repaired documents. What is learned from one pair helps the others."""
    encoder = _encoder_for(settings)
    starts = accumulate((len(source) + len(target) for source, target in documents), initial=0)
    found = []
    for _, members in groupby(zip(documents, starts, strict=False), lambda member: member[1] // BATCH):
        batch = [pair for pair, _ in members]
        if encoder and settings.adequacy == "auto":
            found += _reconsider(batch, _align(batch, trusted, None), trusted, encoder)
        else:
            found += _align(batch, trusted, encoder)
    return [reorder(beads, pair, encoder) for beads, pair in zip(found, documents, strict=True)] if encoder else found


def _encoder_for(settings: Settings) -> Encoder | None:
    if settings.adequacy in ("lexical", "off"):
        return None
    encoder = load_encoder(settings)
    if unknown := [language.name for language in languages_of(settings).values() if not encoder.knows(language)]:
        log.info("LaBSE does not know %s, so a lexical model aligns alone. --trusted pairs help it.", unknown[0])
        return None
    return encoder


def _align(documents: Sequence[Documents], trusted: pl.DataFrame, encoder: Encoder | None) -> list[list[Bead]]:
    source, target = (_numbered([pair[side] for pair in documents]) for side in (0, 1))
    found: list[list[Bead]] = [[] for _ in documents]
    if source.height and target.height:
        beads, confidences = search(Sentences(source), Sentences(target), trusted, encoder)
        rows, columns = source["number"].to_list(), target["number"].to_list()
        before = source["document"].to_numpy()[beads.i - 1], target["document"].to_numpy()[beads.j - 1]
        table = np.column_stack([np.where(beads.a > 0, *before), beads.i, beads.a, beads.j, beads.b])
        for (owner, i, a, j, b), confidence in zip(table.tolist(), confidences.tolist(), strict=True):
            found[owner].append(Bead(tuple(rows[i - a : i]), tuple(columns[j - b : j]), confidence))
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


def _reconsider(
    documents: Sequence[Documents], found: list[list[Bead]], trusted: pl.DataFrame, encoder: Encoder
) -> list[list[Bead]]:
    """Align again, with the encoder, only the stretches that a lexical model left in doubt."""
    runs = [[(sure, list(run)) for sure, run in groupby(beads, _is_sure)] for beads in found]
    known, stretches = [], []
    for (source, target), own in zip(documents, runs, strict=True):
        known += [bead.texts((source, target)) for sure, run in own if sure for bead in run]
        for rows, columns in (_sentences_of(run) for sure, run in own if not sure):
            stretches.append(([source[i] for i in rows], [target[j] for j in columns]))
    trusted = pl.concat([trusted, pl.DataFrame(known, trusted.schema, orient="row")])
    mended = iter(_align(stretches, trusted, encoder))
    return [[bead for sure, run in own for bead in (run if sure else _in_place_of(run, next(mended)))] for own in runs]


def _is_sure(bead: Bead) -> bool:
    return bead.paired and bead.confidence > _SURE


def _sentences_of(beads: list[Bead]) -> tuple[list[int], list[int]]:
    return sorted(i for bead in beads for i in bead.source), sorted(j for bead in beads for j in bead.target)


def _in_place_of(old: list[Bead], new: list[Bead]) -> list[Bead]:
    """The new beads of a stretch, with its sentences numbered as in the whole document."""
    rows, columns = _sentences_of(old)
    return [Bead(tuple(rows[i] for i in it.source), tuple(columns[j] for j in it.target), it.confidence) for it in new]
