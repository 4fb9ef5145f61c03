import numpy as np
import polars as pl
import pytest

from corpustools.models.lexical.model import LexicalModel
from corpustools.models.lexical.tokens import minhashes, stems, trigrams


def train(source, target, weights=None):
    pairs = pl.DataFrame({"source": source, "target": target})
    return LexicalModel.train(pairs, [np.ones(len(source)) if weights is None else weights])


def score(model, source, target):
    return model.score(source, target, [np.arange(len(source))] * 2)


@pytest.fixture(scope="module")
def sides(invented):
    return [pl.Series(side) for side in zip(*invented(1200), strict=True)]


@pytest.fixture(scope="module")
def model(sides):
    return train(*(side[:1000] for side in sides))


def test_each_unseen_source_scores_highest_with_its_own_target(model, sides):
    source, target = (side[1000:] for side in sides)
    rows, columns = np.divmod(np.arange(200 * 200), 200)
    scores = model.score(source, target, (rows, columns)).reshape(200, 200)
    assert (scores.argmax(axis=1) == np.arange(200)).mean() > 0.98
    assert np.median(scores) < 0 < np.diag(scores).min()
    assert np.array_equal(np.diag(scores), score(model, source, target))


def test_a_pair_of_weight_zero_teaches_nothing(sides):
    source, target = sides
    weighted = train(source, target, np.arange(1200) < 600)
    plain = train(source[:600], target[:600])
    assert score(weighted, source[600:], target[600:]) == pytest.approx(
        score(plain, source[600:], target[600:]), abs=1e-3
    )


def test_without_training_only_shared_names_count():
    nothing = pl.Series(dtype=pl.String)
    source, target = pl.Series(["Kofi left in 1957.", "He left.", ""]), pl.Series(["Kofi kɔɔ 1957.", "Ɔkɔe.", "Yoo."])
    shared, unshared, empty = score(train(nothing, nothing), source, target)
    assert shared > 3
    assert unshared == empty == pytest.approx(0, abs=1e-5)


def test_gloss_turns_stems_into_their_translations(good_pairs):
    model = train(*(pl.Series(side) for side in zip(*good_pairs[:500], strict=True)))
    glossed, target = model.gloss(pl.Series(["boat doctor Kumasi"]), pl.Series(["bateau médecin Kumasi"]))
    assert np.array_equal(glossed.hashes, target.hashes)


def test_trigrams_find_a_root_behind_a_prefix_where_stems_do_not():
    texts = pl.Series(["Ngifunda,", "", "bayafunda"])
    for cut, shared in ((trigrams, 4), (stems, 0)):
        words = cut(texts)
        first, empty, last = np.split(words.hashes, words.offsets[1:-1])
        assert (len(np.intersect1d(first, last)), len(empty)) == (shared, 0)


def test_minhashes_ignore_numbers_case_and_punctuation():
    texts = ["Take 2 tablets every 6 hours.", "take 10 tablets, every 12 hours", "Drink clean water every day."]
    first, copy, other = minhashes(pl.Series(texts))
    assert first == copy != other
