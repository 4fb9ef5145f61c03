"""Measure sentence alignment: python benchmarks/alignment.py DATA {textberg,short,rebuilt,unrelated,scale,realign}"""

import argparse
import json
import math
import random
import resource
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from corpustools import clean, scan_ledger
from corpustools.config import configure, pair_of
from corpustools.core.settings import Settings
from corpustools.models.aligner.aligner import align_all
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.aligner.lattice import Lattice
from corpustools.models.aligner.relatedness import find_unrelated
from corpustools.models.encoders import EncoderOptions
from corpustools.tools.align import align_texts, repaired

Pair = tuple[str, str]
Link = tuple[tuple[int, ...], tuple[int, ...]]

NEWS = ("en-tw", "fr-bm", "en-am")  # piles of articles that the word tables were not learned from
WITHOUT_LABSE = (("lexical", True), ("lexical", False))  # the settings `adequacy` and `no_word_tables`


@dataclass
class Document:
    source: list[str]
    target: list[str]
    gold: list[Link]


def strict_f1(documents: Iterable[Document], found: Iterable[Sequence[Link]]) -> tuple[float, float, float]:
    """Precision, recall and F1 of exact beads, pooled. Precision counts one-sided beads; recall does not."""
    right = proposed = recalled = wanted = 0
    for document, links in zip(documents, found, strict=True):
        paired = {link for link in document.gold if all(link)}
        right += len(set(links) & set(document.gold))
        proposed += len(links)
        recalled += len(set(links) & paired)
        wanted += len(paired)
    precision, recall = right / proposed, recalled / wanted
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def read_lines(path: Path) -> list[str]:
    return path.read_bytes().decode().removesuffix("\n").split("\n")


def read_textberg(folder: Path, name: str) -> Document:
    beads = [line.split(":") for line in read_lines(folder / f"{name}.defr")]
    gold = [(tuple(json.loads(source)), tuple(json.loads(target))) for source, target in beads]
    return Document(read_lines(folder / f"{name}.de"), read_lines(folder / f"{name}.fr"), gold)


# How a document is rebuilt: (pairs used, source lines made of them, target lines made of them), and how often.
EDITS = {(1, 1, 1): 76, (1, 1, 0): 4, (1, 0, 1): 4, (2, 2, 1): 7, (2, 1, 2): 7, (3, 3, 1): 1, (3, 1, 3): 1}


def rebuild(pairs: Sequence[Pair], seed: int, passage: range = range(0)) -> Document:
    """Two documents made of consecutive pairs, with sentences dropped and merged. `passage` is left untranslated."""
    chance, document, at = random.Random(seed), Document([], [], []), 0
    while at < len(pairs):
        used, *made = (1, 1, 0) if at in passage else chance.choices(list(EDITS), list(EDITS.values()))[0]
        link = []
        sides = zip(*pairs[at : at + used], strict=True)
        for lines, texts, count in zip((document.source, document.target), sides, made, strict=True):
            new = [" ".join(texts)] if count == 1 else texts[:count]
            link.append(tuple(range(len(lines), len(lines) + len(new))))
            lines += new
        document.gold.append((link[0], link[1]))
        at += used
    return document


def aligned(documents: Sequence[Document], settings: Settings, trusted: Sequence[Pair] = ()) -> list[list[Link]]:
    """corpustools on the documents together, as on two folders."""
    texts = [repaired((document.source, document.target), settings) for document in documents]
    sides = repaired(([source for source, _ in trusted], [target for _, target in trusted]), settings)
    pairs = pl.DataFrame(sides, {"source": pl.String, "target": pl.String}, orient="col")
    known = Knowledge.of(pair_of(settings), pairs, settings.no_word_tables)
    found = align_all(texts, pair_of(settings), known, settings.adequacy, EncoderOptions())
    return [[(bead.source, bead.target) for bead in beads] for beads in found]


def one_by_one(documents: Sequence[Document], settings: Settings, trusted: Sequence[Pair] = ()) -> list[list[Link]]:
    return [aligned([document], settings, trusted)[0] for document in documents]


def every_bead(document: Document, most_sentences: int) -> Lattice:
    lattice = Lattice.around(np.array([(0, 0), (len(document.source), len(document.target))]))
    return lattice[lattice.a + lattice.b <= most_sentences]


def links_of(beads: Lattice, document: Document) -> list[Link]:
    source, target = beads.spans
    return list(zip(source.of(range(len(document.source))), target.of(range(len(document.target))), strict=True))


def gale_church(document: Document) -> list[Link]:
    """With the published priors and variance, and the document's own ratio of lengths."""
    priors = np.array([[0, 0.0099, 0], [0.0099, 0.89, 0.089], [0, 0.089, 0.011]])
    lattice = every_bead(document, 4)
    lattice = lattice[np.maximum(lattice.a, lattice.b) <= 2]
    sizes = [np.array([len(line) for line in side]) for side in (document.source, document.target)]
    source, target = (spans.total(size) for spans, size in zip(lattice.spans, sizes, strict=True))
    target = target * sizes[0].sum() / sizes[1].sum()
    deviations = np.abs(target - source) / np.sqrt(6.8 * (source + target + 1) / 2)
    tails = np.vectorize(math.erfc)(deviations / math.sqrt(2))
    return links_of(lattice[lattice.best(np.log(tails + 1e-300) + np.log(priors[lattice.a, lattice.b]))], document)


def labse_alone(document: Document, settings: Settings, skip_costs: Sequence[float]) -> list[list[Link]]:
    """For each cost of a skip, the path whose joined spans are closest. A bead costs (1 - cosine) * a * b."""
    lattice = every_bead(document, 4)
    vectors, rows = [], []
    for lines, spans in zip(repaired((document.source, document.target), settings), lattice.spans, strict=True):
        distinct, where = spans.distinct()
        vectors.append(EncoderOptions().load().embed([" ".join(run) for run in distinct.of(lines)]))
        rows.append(where)
    costs = (1 - (vectors[0] @ vectors[1].T)[*rows]) * lattice.a * lattice.b
    return [links_of(lattice[lattice.best(-np.where(lattice.paired, costs, skip))], document) for skip in skip_costs]


def show(name: str, documents: Sequence[Document], found: Iterable[Sequence[Link]]) -> None:
    print("{:<44} precision {:.3f}  recall {:.3f}  F1 {:.3f}".format(name, *strict_f1(documents, found)), flush=True)


def mode_of(settings: Settings) -> str:
    return f"{settings.adequacy}, no tables" if settings.no_word_tables else settings.adequacy


def read_pairs(source: Path, target: Path) -> list[Pair]:
    return list(zip(read_lines(source), read_lines(target), strict=True))


def bayelemabaga(data: Path) -> list[Pair]:
    """The French-Bambara word table was learned from these pairs, so a fair measure on them turns the tables off."""
    pairs = read_pairs(data / "real/bayelemabaga/train.fr", data / "real/bayelemabaga/train.bam")
    return [pair for pair in pairs if all(side.strip() for side in pair)]


def textberg(data: Path) -> None:
    """Each article is aligned on its own."""
    for names in (["dev"], ["test0", "test1", "test2"]):
        documents = [read_textberg(data / "alignment", name) for name in names]
        show(f"{' '.join(names)}: Gale-Church", documents, map(gale_church, documents))
        for adequacy, no_word_tables in (*WITHOUT_LABSE, ("auto", False)):
            settings = configure(src="de", tgt="fr", adequacy=adequacy, no_word_tables=no_word_tables)
            show(f"{' '.join(names)}: {mode_of(settings)}", documents, one_by_one(documents, settings))


def short(data: Path) -> None:
    """Documents of 12 pairs of news, each aligned on its own."""
    for name in NEWS:
        src, tgt = name.split("-")
        folder = data / f"piles/news.{name}"
        gold = gold_pairs(folder)
        pairs = [(line, gold[line]) for article in articles(folder, src) for line in article if line in gold]
        documents = [rebuild(pairs[start : start + 12], seed=start) for start in range(0, len(pairs) - 11, 12)]
        for adequacy, no_word_tables in WITHOUT_LABSE:
            settings = configure(src=src, tgt=tgt, adequacy=adequacy, no_word_tables=no_word_tables)
            show(f"{len(documents)} {name}: {mode_of(settings)}", documents, one_by_one(documents, settings))


def rebuilt(data: Path) -> None:
    """12 documents of 100 pairs from all over the corpus. Trusted pairs lie at least 500 lines from any of them."""
    pairs, settings = bayelemabaga(data), configure(src="fr", tgt="bm", no_word_tables=True)
    starts = range(1000, 37_000, 3000)
    documents = [rebuild(pairs[start : start + 100], seed=start) for start in starts]
    own = {side for start in starts for pair in pairs[start : start + 100] for side in pair}
    trusted = [pair for start in starts for pair in pairs[start + 600 : start + 2500] if own.isdisjoint(pair)]
    show("Gale-Church", documents, map(gale_church, documents))
    by_cost = zip(*(labse_alone(it, settings, np.arange(0.1, 1.55, 0.05).tolist()) for it in documents), strict=True)
    show("LaBSE alone, best skip cost", documents, max(by_cost, key=lambda found: strict_f1(documents, found)[2]))
    show("each document on its own", documents, one_by_one(documents, settings))
    show("as two folders", documents, aligned(documents, settings))
    show("each on its own, 2,000 trusted pairs", documents, one_by_one(documents, settings, trusted[::10][:2000]))
    show(f"as two folders, {len(trusted):,} trusted pairs", documents, aligned(documents, settings, trusted))


def articles(folder: Path, code: str) -> list[list[str]]:
    return [json.loads(line)["text"].split("\n") for line in read_lines(folder / f"{code}.jsonl")]


def gold_pairs(folder: Path) -> dict[str, str]:
    return dict(pl.read_parquet(folder / "gold.parquet").select("source", "target").rows())


def translated_articles(folder: Path, codes: Sequence[str]) -> list[tuple[list[str], list[str]]]:
    """The articles of two piles that the gold pairs show to be translations."""
    sources, targets = (articles(folder, code) for code in codes)
    gold = gold_pairs(folder)
    wanted = [{gold.get(line) for line in source} for source in sources]
    return [(a, b) for a, own in zip(sources, wanted, strict=True) for b in targets if len(own.intersection(b)) > 1]


def unrelated(data: Path) -> None:
    """Articles with their translations, and with those of the article before. LaBSE is slow, so it gets fewer."""
    for name, adequacy, no_word_tables, most, singles in (
        *((name, *mode, None, 25) for name in NEWS for mode in WITHOUT_LABSE),
        ("en-am", "auto", False, 10, 5),
    ):
        src, tgt = name.split("-")
        settings = configure(src=src, tgt=tgt, adequacy=adequacy, no_word_tables=no_word_tables)
        true = [
            repaired(pair, settings) for pair in translated_articles(data / f"piles/news.{name}", (src, tgt))[:most]
        ]
        false, half = [(pair[0], true[at - 1][1]) for at, pair in enumerate(true)], len(true) // 2
        for trial, runs in {
            "each on its own": [[pair] for pair in true[:singles] + false[:singles]],
            "folders of one kind": [true, false],
            "a mixed folder": [true[:half] + false[half + 1 :]],
        }.items():
            dropped: dict[bool, list[bool]] = {True: [], False: []}
            for run in runs:
                for pair, verdict in zip(run, find_unrelated(run, align_texts(run, settings)), strict=True):
                    dropped[pair in true].append(verdict)
            counts = (f"{sum(found)} of {len(found)}" for found in dropped.values())
            label = f"{name}, {mode_of(settings)}, {trial}"
            print("{}: dropped {} translations, {} unrelated".format(label, *counts), flush=True)


def scale(data: Path) -> None:
    """One long document, a tenth of which is a passage left untranslated. Memory is the peak so far."""
    pairs, settings = bayelemabaga(data), configure(src="fr", tgt="bm", no_word_tables=True)
    aligned([rebuild(pairs[:100], seed=0)], settings)  # compiles
    for count in (3_250, 6_500, 13_000, 26_000):
        document = rebuild(pairs[:count], seed=0, passage=range(count // 3, count // 3 + count // 10))
        start = time.process_time()
        found = aligned([document], settings)
        seconds, memory = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        show(f"{len(document.source)} x {len(document.target)}: {seconds:.1f} CPU-s, {memory} MB", [document], found)


def realign(data: Path) -> None:
    """The stretch repeats earlier lines, which give the answers. Rows count whether or not they are kept."""
    pairs = read_pairs(data / "real/amharic-news/english.txt", data / "real/amharic-news/amharic.txt")
    stretch = slice(8400, 12_700)

    def texts(part: Sequence[Pair], **options: str | bool) -> list[Pair]:
        with tempfile.TemporaryDirectory() as out:
            clean(pl.DataFrame(part, ["source", "target"], orient="row"), out, src="en", tgt="am", **options)
            return scan_ledger(out).select("source", "target").collect().rows()

    before = texts(pairs, adequacy="off")
    answers = set(before[: stretch.start])
    sources = {source for source, _ in answers}
    shifted = [row for row, pair in enumerate(before[stretch]) if pair[0] in sources and pair not in answers]
    for adequacy in ("lexical", "auto"):
        for name, part, rows in (("whole file", pairs, stretch), ("stretch alone", pairs[stretch], slice(None))):
            after = texts(part, adequacy=adequacy, realign=True)[rows]
            right = sum(after[row] in answers for row in shifted)
            print(f"{name}, --adequacy {adequacy}: {right} of {len(shifted)} ({right / len(shifted):.1%})", flush=True)


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (textberg, short, rebuilt, unrelated, scale, realign)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=measures)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data)
