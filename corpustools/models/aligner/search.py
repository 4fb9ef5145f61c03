"""The search for the best beads, by EM: score beads with a log-linear model, refit its parts to them, and repeat."""

from dataclasses import dataclass, replace

import numpy as np

from corpustools.core.arrays import Floats, Mask
from corpustools.core.progress import track
from corpustools.models.aligner import MOST_SUPPORT
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.aligner.lattice import Features, Lattice, Route
from corpustools.models.aligner.meaning import MeaningModel
from corpustools.models.aligner.route import Router
from corpustools.models.aligner.side import DocumentSide
from corpustools.models.aligner.surface import SurfaceModel
from corpustools.models.aligner.word_model import WordModel
from corpustools.models.encoders import Encoder

# The weight of each feature in a bead's score: without an encoder, and with one. Zero leaves a feature out.
# training/aligner_weights.py fits the others again, but to other values: docs/alignment.md compares the two sets.
WEIGHTS = {
    "paired": (-1.3, -0.9),
    "shape": (0.5, 0.5),
    "odd_shape": (-1.1, -1.5),
    "length": (0.7, 0.55),
    "same_ending": (0.5, 0.75),
    "punctuation": (0.9, 0.4),
    "joined_unfinished": (0.9, 1.35),
    "joined_fragments": (-1.1, -1.6),
    "joined_headings": (0.0, -1.5),
    "unpaired": (-1.8, -2.6),
    "unpaired_rate": (0.0, 0.5),
    "unpaired_class": (0.9, 0.2),
    "unpaired_length": (-0.7, 0.0),
    "words": (0.48, 0.0),
    "clear_words": (0.0, 0.28),
    "size": (0.0, -10.0),
    "meaning": (0.0, 19.6),
    "low_cosine": (0.0, -10.0),
}
_FAINT = 5.0  # beside an encoder, only the part of a word score beyond this size counts
# A cosine below this is lower than that of a loose translation, and gets an extra penalty. The limit rises with each
# further sentence in the bead, because longer texts are more alike by chance.
_LOW_COSINE, _LOW_COSINE_RISE = 0.3, 0.05
_NEUTRAL, _SUPPORT_SLOPE = 0.4, 15.0  # a cosine adds slope * (cosine - neutral) to a bead's support
_NEGLIGIBLE, _SURE = 0.001, 0.99  # probabilities
_SAMPLE = 40  # sure beads that are embedded anyway, to measure the cosine of translations in these languages
_WORTHWHILE = 0.5  # choosing a bead less likely than this lowers the expected F1


@dataclass(frozen=True)
class Posterior:
    """Candidate beads, each with its probability."""

    lattice: Lattice
    probabilities: Floats

    def best(self) -> tuple[Lattice, Floats]:
        """The path with the best expected F1 (minimum Bayes risk decoding), and its beads' probabilities."""
        chosen = self.lattice.best(self.probabilities - _WORTHWHILE)
        return self.lattice[chosen], self.probabilities[chosen]

    def settled(self) -> Lattice:
        """The sure 1:1 beads, less a sample. They need no encoder."""
        beads, confidence = self.best()
        sure = beads[beads.one_to_one & (confidence > _SURE)]
        return sure[np.arange(len(sure)) % (len(sure) // _SAMPLE + 1) > 0]

    def confident_sentences(self) -> float:
        """Roughly how many sentences are paired with confidence."""
        beads, confidence = self.best()
        return float((confidence**2 * (beads.a + beads.b))[beads.paired].sum())


@dataclass(frozen=True)
class Models:
    """The sources of a bead's features, fitted to the documents at hand."""

    surface: SurfaceModel
    words: WordModel
    meaning: MeaningModel | None = None

    def route(self, *fixed: Route) -> Route:
        """A rough path through the boundaries between documents, and through any `fixed` corners."""
        documents = np.arange(max(side.document[-1] for side in self.surface.sides) + 2)
        boundaries = np.column_stack([np.searchsorted(side.document, documents) for side in self.surface.sides])
        corners = np.unique(np.concatenate([boundaries, *fixed]), axis=0)
        return Router(self.surface, *(self.meaning or self.words).byte_vectors).route(corners)

    def refit(self, posterior: Posterior) -> "Models":
        beads, confidence = posterior.best()
        surface = self.surface.refit(posterior.lattice, posterior.probabilities, beads)
        return replace(self, surface=surface, words=self.words.refit(beads, confidence))

    def score_near(self, path: Route) -> Posterior:
        """Score the beads near a route. For speed, rare shapes are tried only between nodes that common ones reach."""
        lattice = Lattice.around(path)
        if self.meaning:
            lattice = lattice[self.meaning.can_score(lattice)]
        lattice = lattice[self.surface.plausible(lattice)]
        common = self._score(lattice[self.surface.is_common(lattice)])
        visited = np.append(1, np.bincount(common.lattice.end, common.probabilities)[1:]) > _NEGLIGIBLE
        kept = (visited[lattice.start] & visited[lattice.end]) | ~lattice.paired
        probabilities = np.zeros(len(lattice))
        probabilities[kept] = self._score(lattice[kept]).probabilities
        return Posterior(lattice, probabilities)

    def reconsider(self, settled: Lattice) -> Posterior:
        """Search again between the settled beads. Then embed the joined text of beads that are still in doubt."""
        ends = settled.path[1:]
        posterior = self.score_near(self.route(ends - 1, ends))
        surface = self.surface.refit(posterior.lattice, posterior.probabilities, posterior.best()[0])
        kept = (posterior.probabilities > 1 - _SURE) | ~posterior.lattice.paired
        return replace(self, surface=surface)._score(posterior.lattice[kept], posterior.probabilities[kept] < _SURE)

    def support(self, beads: Lattice) -> Floats:
        """Each bead's `Bead.support`, for the beads of one path."""
        support = np.zeros(len(beads))
        support[beads.paired] = self.words.margin(beads[beads.paired])
        if self.meaning:
            support[beads.paired] += _SUPPORT_SLOPE * (self.meaning.score(beads, False) - _NEUTRAL)
        return support.clip(-MOST_SUPPORT, MOST_SUPPORT)

    def features(self, lattice: Lattice, joined: Mask | bool = False) -> list[tuple[Mask, Features]]:
        """The two-sided beads with their features, and the one-sided beads with theirs."""
        return [
            (lattice.paired, self._paired_features(lattice, joined)),
            (~lattice.paired, self.surface.unpaired_features(lattice[~lattice.paired])),
        ]

    def _score(self, lattice: Lattice, joined: Mask | bool = False) -> Posterior:
        scores = np.zeros(len(lattice))
        for chosen, features in self.features(lattice, joined):
            scores[chosen] = sum(WEIGHTS[name][bool(self.meaning)] * values for name, values in features)
        return Posterior(lattice, lattice.probabilities(scores))

    def _paired_features(self, lattice: Lattice, joined: Mask | bool) -> Features:
        beads = lattice[lattice.paired]
        yield from self.surface.paired_features(beads)
        words = self.words.score(beads)
        yield "words", words
        yield "clear_words", words - words.clip(-_FAINT, _FAINT)
        if self.meaning:
            sizes, cosines = self.surface.lengths.sizes(*beads.spans), self.meaning.score(lattice, joined)
            yield "size", sizes
            yield "meaning", sizes * cosines
            yield "low_cosine", sizes * (_LOW_COSINE + _LOW_COSINE_RISE * (beads.a + beads.b - 2) - cosines).clip(0)


def fit_models(source: DocumentSide, target: DocumentSide, known: Knowledge) -> tuple[Models, Posterior]:
    """Three rounds of EM on lengths, punctuation and words. The first tries several starting points."""
    with track("Aligning", 3) as advance:
        words = WordModel.of(source, target, known)
        guesses = (Models(surface, words) for surface in SurfaceModel.guesses(source, target, known.trusted))
        trials = ((guess, guess.score_near(guess.route())) for guess in guesses)
        models, posterior = max(trials, key=lambda trial: trial[1].confident_sentences())
        for reroute in (True, False):
            advance(1)
            models = models.refit(posterior)
            posterior = models.score_near(models.route() if reroute else posterior.best()[0].path)
        advance(1)
    return models, posterior


def search(
    source: DocumentSide, target: DocumentSide, known: Knowledge, encoder: Encoder | None, embed_all: bool
) -> tuple[Lattice, Floats, Floats]:
    """Beads that hold every sentence once, and the probability and the support of each.

    An encoder joins in where the other models leave doubt, or everywhere if `embed_all`.
    """
    models, posterior = fit_models(source, target, known)
    if encoder:
        settled = posterior.lattice[:0] if embed_all else posterior.settled()
        models = replace(models, meaning=MeaningModel(source, target, encoder, settled))
        posterior = models.reconsider(settled)
    beads, confidence = posterior.best()
    return beads, confidence, models.support(beads)
