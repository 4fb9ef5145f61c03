"""From documents' sentences to beads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl

from corpustools.adequacy.encoders import Encoder, load_encoder
from corpustools.alignment.search import search
from corpustools.alignment.sentences import Sentences
from corpustools.errors import InputError
from corpustools.ledger import SIDES
from corpustools.pipeline.side_inputs import read_trusted
from corpustools.progress import log
from corpustools.settings import Settings
from corpustools.sides import languages_of, packs_of
from corpustools.text.repair import repair

Documents = tuple[Sequence[str], Sequence[str]]  # the sentences of a source and of its translation

BATCH = 100_000  # sentences of both sides that are aligned, and learned from, together
_FEW = 2_000  # up to so many sentences teach a lexical model too little, so the encoder sees them all
_SURE = 0.98


@dataclass(frozen=True)
class Bead:
    """Sentences, numbered from 0, that translate each other. A sentence without a partner has an empty other side."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    confidence: float  # the probability that exactly these sentences belong together

    @property
    def paired(self) -> bool:
        return bool(self.source and self.target)


def align_documents(source: Sequence[str], target: Sequence[str], settings: Settings) -> list[Bead]:
    """Beads in document order, which hold every sentence once."""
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
    sizes = np.array([len(source) + len(target) for source, target in documents])
    found: list[list[Bead]] = []
    for batch in np.array_split(np.arange(len(documents)), min(sizes.sum() // BATCH + 1, len(documents))):
        chosen = [documents[number] for number in batch]
        if encoder and settings.adequacy == "auto" and sizes[batch].sum() > _FEW:
            found += _reconsider(chosen, _align(chosen, trusted, None), trusted, encoder)
        else:
            found += _align(chosen, trusted, encoder)
    return found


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
        source_numbers, target_numbers = source["number"].to_list(), target["number"].to_list()
        owners = np.where(
            beads.a > 0, source["document"].to_numpy()[beads.i - 1], target["document"].to_numpy()[beads.j - 1]
        )
        columns = (column.tolist() for column in (owners, beads.i, beads.a, beads.j, beads.b, confidences))
        for owner, i, a, j, b, confidence in zip(*columns, strict=True):
            found[owner].append(Bead(tuple(source_numbers[i - a : i]), tuple(target_numbers[j - b : j]), confidence))
    return [list(_with_the_rest(beads, *map(len, pair))) for beads, pair in zip(found, documents, strict=True)]


def _numbered(documents: Sequence[Sequence[str]]) -> pl.DataFrame:
    """The sentences that are not blank."""
    rows = [(owner, *row) for owner, texts in enumerate(documents) for row in enumerate(texts) if row[1].strip()]
    return pl.DataFrame(rows, {"document": pl.Int64, "number": pl.Int64, "text": pl.String}, orient="row")


def _with_the_rest(beads: list[Bead], sources: int, targets: int) -> Iterator[Bead]:
    """The beads, and among them one for each sentence that they leave out."""
    used = {i for bead in beads for i in bead.source}, {j for bead in beads for j in bead.target}
    source, target = (sorted(set(range(count)) - side, reverse=True) for count, side in zip((sources, targets), used))
    for bead in [*beads, Bead((sources,), (targets,), 1)]:
        while source and bead.source and source[-1] < bead.source[0]:
            yield Bead((source.pop(),), (), 1)
        while target and bead.target and target[-1] < bead.target[0]:
            yield Bead((), (target.pop(),), 1)
        if bead.source != (sources,):
            yield bead


def _reconsider(
    documents: Sequence[Documents], found: list[list[Bead]], trusted: pl.DataFrame, encoder: Encoder
) -> list[list[Bead]]:
    """Align again, with the encoder, only the stretches that a lexical model left in doubt."""
    runs = [
        (owner, sure, list(beads))
        for owner, all_beads in enumerate(found)
        for sure, beads in groupby(all_beads, lambda bead: bead.paired and bead.confidence > _SURE)
    ]
    known, stretches, numbers = [], [], []
    for owner, sure, beads in runs:
        source, target = documents[owner]
        if sure:
            known += [(joined(source, bead.source), joined(target, bead.target)) for bead in beads]
        else:
            rows, columns = sorted(i for it in beads for i in it.source), sorted(j for it in beads for j in it.target)
            stretches.append(([source[i] for i in rows], [target[j] for j in columns]))
            numbers.append((rows, columns))
    trusted = pl.concat([trusted, pl.DataFrame(known, dict.fromkeys(SIDES, pl.String), orient="row")])
    mended = zip(_align(stretches, trusted, encoder), numbers, strict=True)
    result: list[list[Bead]] = [[] for _ in documents]
    for owner, sure, beads in runs:
        if not sure:
            local, (rows, columns) = next(mended)
            beads = [
                Bead(tuple(rows[i] for i in it.source), tuple(columns[j] for j in it.target), it.confidence)
                for it in local
            ]
        result[owner] += beads
    return result


def joined(sentences: Sequence[str], numbers: Sequence[int]) -> str:
    return " ".join(sentences[number] for number in numbers)
