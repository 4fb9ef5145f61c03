"""The best beads: search with what is known, learn from what was found, and search again."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpustools.core.progress import track
from corpustools.models.aligner.beads import MOST_SUPPORT
from corpustools.models.aligner.form import FormModel
from corpustools.models.aligner.lattice import Evidence, Flags, Floats, Lattice, Path
from corpustools.models.aligner.meaning import MeaningModel
from corpustools.models.aligner.route import Router
from corpustools.models.aligner.sentences import Sentences
from corpustools.models.aligner.words import WordModel
from corpustools.models.encoders import Encoder

# The weight of each kind of evidence in a bead's score: without an encoder, and with one. They make the right beads
# likeliest in Text+Berg's development article, and in other text rebuilt as documents, some of it loosely translated.
WEIGHTS = {
    "paired": (-1.3, -0.9),
    "shape": (0.5, 0.5),
    "odd_shape": (-1.1, -1.5),
    "length": (0.7, 0.55),
    "same_ending": (0.5, 0.75),
    "habits": (0.9, 0.4),
    "unfinished": (0.9, 1.35),
    "scraps": (-1.1, -1.6),
    "headings": (0.0, -1.5),
    "alone": (-1.8, -2.6),
    "alone_rate": (0.0, 0.5),
    "alone_looks": (0.9, 0.2),
    "alone_length": (-0.7, 0.0),
    "words": (0.48, 0.0),
    "clear_words": (0.0, 0.28),
    "size": (0.0, -10.0),
    "meaning": (0.0, 19.6),
    "unlike": (0.0, -10.0),
}
_FAINT = 5.0  # so little evidence from words adds nothing to what an encoder sees
# A cosine that speaks against a bead: loose translations stay above it. Joined text is alike by chance
# more often, so it rises with each further sentence.
_UNLIKE, _UNLIKE_RISE = 0.3, 0.05
_NEUTRAL, _SUPPORT_SLOPE = 0.4, 15.0  # a cosine that neither supports a bead nor opposes it; and how fast others do
_NEGLIGIBLE, _SURE = 0.001, 0.99
_SAMPLE = 40  # sure beads that are embedded all the same
_WORTHWHILE = 0.5  # a bead less likely than this lowers the expected F1


@dataclass(frozen=True)
class _Outcome:
    lattice: Lattice
    probabilities: Floats

    def best(self) -> tuple[Lattice, Floats]:
        chosen = self.lattice.best(self.probabilities - _WORTHWHILE)
        return self.lattice[chosen], self.probabilities[chosen]

    def settled(self) -> Lattice:
        """The sure beads of one and one, but for a sample, which shows an encoder what translations look like here."""
        beads, confidence = self.best()
        sure = beads[(beads.a == 1) & (beads.b == 1) & (confidence > _SURE)]
        return sure[np.arange(len(sure)) % (len(sure) // _SAMPLE + 1) > 0]

    def sureness(self) -> float:
        """How many sentences are surely paired, roughly."""
        beads, confidence = self.best()
        return float((confidence**2 * (beads.a + beads.b))[beads.paired].sum())


@dataclass(frozen=True)
class _Models:
    form: FormModel
    words: WordModel
    meaning: MeaningModel | None = None

    def route(self, corners: Path) -> Path:
        return Router.of(self.form, *(self.meaning or self.words).sketches).route(corners)

    def refit(self, outcome: _Outcome) -> "_Models":
        beads, confidence = outcome.best()
        form = self.form.refit(outcome.lattice, outcome.probabilities, beads)
        return replace(self, form=form, words=self.words.refit(beads, confidence))

    def judge_near(self, path: Path) -> _Outcome:
        """Beads of rare shapes are many, so they are tried only between nodes that common ones may pass through."""
        lattice = Lattice.around(path)
        if self.meaning:
            lattice = lattice[self.meaning.can_judge(lattice)]
        lattice = lattice[self.form.plausible(lattice)]
        common = self._judge(lattice[self.form.is_common(lattice)])
        visited = np.append(1, np.bincount(common.lattice.end, common.probabilities)[1:]) > _NEGLIGIBLE
        kept = (visited[lattice.start] & visited[lattice.end]) | ~lattice.paired
        probabilities = np.zeros(len(lattice))
        probabilities[kept] = self._judge(lattice[kept]).probabilities
        return _Outcome(lattice, probabilities)

    def reconsider(self, corners: Path, settled: Lattice) -> _Outcome:
        """Search again between the settled beads. Then embed the joined text of beads that are still in doubt."""
        ends = settled.path[1:]
        outcome = self.judge_near(self.route(np.unique(np.concatenate([corners, ends - 1, ends]), axis=0)))
        form = self.form.refit(outcome.lattice, outcome.probabilities, outcome.best()[0])
        kept = (outcome.probabilities > 1 - _SURE) | ~outcome.lattice.paired
        return replace(self, form=form)._judge(outcome.lattice[kept], outcome.probabilities[kept] < _SURE)

    def support(self, beads: Lattice) -> Floats:
        """What words and meaning say for each of a path's beads."""
        support = np.zeros(len(beads))
        support[beads.paired] = self.words.lead(beads[beads.paired])
        if self.meaning:
            support[beads.paired] += _SUPPORT_SLOPE * (self.meaning.score(beads, False) - _NEUTRAL)
        return support.clip(-MOST_SUPPORT, MOST_SUPPORT)

    def _judge(self, lattice: Lattice, joined: Flags | bool = False) -> _Outcome:
        scores, paired = np.zeros(len(lattice)), lattice.paired
        for chosen, evidence in (
            (paired, self._of_pairs(lattice, joined)),
            (~paired, self.form.of_loners(lattice[~paired])),
        ):
            scores[chosen] = sum(WEIGHTS[name][bool(self.meaning)] * values for name, values in evidence)
        return _Outcome(lattice, lattice.probabilities(scores))

    def _of_pairs(self, lattice: Lattice, joined: Flags | bool) -> Evidence:
        beads = lattice[lattice.paired]
        yield from self.form.of_pairs(beads)
        words = self.words.score(beads)
        yield "words", words
        yield "clear_words", words - words.clip(-_FAINT, _FAINT)
        if self.meaning:
            sizes, cosines = self.form.lengths.sizes(*beads.spans), self.meaning.score(lattice, joined)
            yield "size", sizes
            yield "meaning", sizes * cosines
            yield "unlike", sizes * (_UNLIKE + _UNLIKE_RISE * (beads.a + beads.b - 2) - cosines).clip(0)


def search(
    source: Sentences, target: Sentences, trusted: pl.DataFrame, encoder: Encoder | None, embed_all: bool
) -> tuple[Lattice, Floats, Floats]:
    """Beads that hold every sentence once, and the probability and the support of each.

    An encoder adds its evidence to what was learned without it, only where that left doubt unless `embed_all`.
    """
    documents = np.arange(max(source.document[-1], target.document[-1]) + 2)
    corners = np.column_stack([np.searchsorted(side.document, documents) for side in (source, target)])
    with track("Aligning", 3) as advance:
        words = WordModel.of(source, target, trusted)
        guesses = (_Models(form, words) for form in FormModel.guesses(source, target, trusted))
        trials = ((guess, guess.judge_near(guess.route(corners))) for guess in guesses)
        models, outcome = max(trials, key=lambda trial: trial[1].sureness())
        advance(1)
        models = models.refit(outcome)
        outcome = models.judge_near(models.route(corners))
        advance(1)
        models = models.refit(outcome)
        outcome = models.judge_near(outcome.best()[0].path)
        advance(1)
    if encoder:
        settled = outcome.lattice[:0] if embed_all else outcome.settled()
        models = replace(models, meaning=MeaningModel(source, target, encoder, settled))
        outcome = models.reconsider(corners, settled)
    beads, confidence = outcome.best()
    return beads, confidence, models.support(beads)
