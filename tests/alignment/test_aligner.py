import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpustools import InputError, align
from corpustools.config import configure
from corpustools.models.aligner.lattice import Lattice
from corpustools.models.aligner.relatedness import find_unrelated
from corpustools.models.encoders import EncoderOptions
from corpustools.tools.align import align_texts, repaired

LEXICAL = configure(src="en", tgt="fr", adequacy="lexical")

# Model-written.
STORY = [
    ("The rains came late to the valley this year.", "Les pluies sont arrivées tard dans la vallée cette année."),
    ("Most farmers had already sown their millet.", "La plupart des paysans avaient déjà semé leur mil."),
    ("The teacher opened a library behind the school.", "L'instituteur a ouvert une bibliothèque derrière l'école."),
    ("Children may borrow two books at a time.", "Les enfants peuvent emprunter deux livres à la fois."),
    ("A nurse visits the village every Monday.", "Une infirmière passe au village tous les lundis."),
    ("The bridge over the river is still closed.", "Le pont sur le fleuve est toujours fermé."),
    ("Fishermen mend their nets in the evening.", "Les pêcheurs réparent leurs filets le soir."),
    ("The price of sugar has doubled since March.", "Le prix du sucre a doublé depuis mars."),
    ("Nobody knows when the bus will return.", "Personne ne sait quand le car reviendra."),
]
ENGLISH, FRENCH = map(list, zip(*STORY, strict=True))


def align_documents(source, target, settings):
    return align_texts([repaired((source, target), settings)], settings)[0]


def links(beads):
    return [(bead.source, bead.target) for bead in beads]


def invented_pairs(count, words=None, seed=0):
    """Two made-up languages that share no letter, and translate word for word."""
    chance = random.Random(0)
    scripts = "abcdefghijklmnop", "абвгдежзиклмнопр"
    lexicon = [["".join(chance.choices(letters, k=5)) for letters in scripts] for _ in range(400)]
    chance.seed(seed)
    sentences = (chance.choices(lexicon, k=words or chance.randint(3, 20)) for _ in range(count))
    return [tuple(" ".join(side) + "." for side in zip(*sentence, strict=True)) for sentence in sentences]


@given(*[st.lists(st.sampled_from(["", " ", "-", "7", "Yes!", "<p>", "x" * 3000, *ENGLISH]), max_size=12)] * 2)
@settings(max_examples=60)
def test_every_sentence_is_in_one_bead(source, target):
    beads = align_documents(source, target, LEXICAL)
    assert sorted(i for bead in beads for i in bead.source) == list(range(len(source)))
    assert sorted(j for bead in beads for j in bead.target) == list(range(len(target)))
    assert all(0 <= bead.confidence <= 1 for bead in beads)


def test_the_probabilities_of_a_sentences_beads_add_up_to_one():
    lattice = Lattice.around(np.array([(0, 0), (6, 9)]))
    found = lattice.probabilities(np.random.default_rng(0).normal(-3, 3, len(lattice)))
    for ends, sizes in lattice.spans:
        for sentence in range(ends.max()):
            holding = (ends - sizes <= sentence) & (sentence < ends)
            assert found[holding & lattice.paired].sum() + found[holding & ~lattice.paired][0] == pytest.approx(1)


@pytest.mark.parametrize("shape", [(1, 0), (0, 1), (1, 2), (2, 1), (1, 4), (4, 1), (2, 2)])
def test_beads_of_every_shape(shape):
    pairs = invented_pairs(400)
    sides = []
    for texts, count in zip(zip(*pairs, strict=True), shape, strict=True):
        words = " ".join(texts[200:204]).split()
        cuts = np.split(words, [10 if sides else -10]) if shape == (2, 2) else np.array_split(words, count or 1)[:count]
        sides.append([*texts[:200], *map(" ".join, cuts), *texts[204:]])
    wanted = tuple(tuple(range(200, 200 + count)) for count in shape)
    assert links(align_documents(*sides, LEXICAL))[199:201] == [((199,), (199,)), wanted]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_side_that_is_cut_into_smaller_pieces_throughout(size):
    source, target = zip(*invented_pairs(100 * size), strict=True)
    runs = [range(start, start + size) for start in range(0, len(source), size)]
    beads = align_documents(source, [" ".join(target[j] for j in run) for run in runs], LEXICAL)
    assert links(beads) == [(tuple(run), (number,)) for number, run in enumerate(runs)]


def test_long_untranslated_passages_on_both_sides():
    source, target = zip(*invented_pairs(2400), strict=True)
    found = align_documents(source[:1500] + source[2000:], target[:300] + target[1000:], LEXICAL)
    wanted = {((i,), (i,)) for i in range(300)} | {((i,), (i - 700,)) for i in range(1000, 1500)}
    wanted |= {((i - 500,), (i - 700,)) for i in range(2000, 2400)}
    assert len(wanted ^ set(links(bead for bead in found if bead.paired))) <= 4


def test_trusted_pairs_settle_what_lengths_cannot(tmp_path, write_pairs):
    source, target = zip(*invented_pairs(10, words=8, seed=1), strict=True)
    target = target[:4] + target[5:]
    assert min(bead.confidence for bead in align_documents(source, target, LEXICAL)) < 0.6
    trusted = write_pairs(tmp_path / "trusted.tsv", invented_pairs(500))
    beads = align_documents(source, target, configure(src="qaa", tgt="qab", trusted=trusted))
    assert links(beads) == [((i,), () if i == 4 else (i - (i > 4),)) for i in range(10)]
    assert min(bead.confidence for bead in beads) > 0.9


def test_documents_learn_from_each_other_and_stay_apart():
    source, target = zip(*invented_pairs(10, words=8, seed=1), strict=True)
    long = tuple(zip(*invented_pairs(500), strict=True))
    documents = [(source, target[:-1]), ([], target[-1:]), ([], []), long]
    found = align_texts(documents, LEXICAL)
    assert links(found[0]) == [((i,), (i,)) for i in range(9)] + [((9,), ())]
    assert [links(found[1]), found[2]] == [[((), (0,))], []]
    assert links(found[3]) == [((i,), (i,)) for i in range(500)]


def test_blank_lines_stand_alone_and_damage_is_repaired():
    damaged = [f"<span class='sentence'>{text}</span>" if row == 2 else text for row, text in enumerate(FRENCH)]
    beads = align_documents(ENGLISH, [damaged[0], "", *damaged[1:]], LEXICAL)
    assert links(beads) == [((0,), (0,)), ((), (1,)), *(((i,), (i + 1,)) for i in range(1, 9))]


@pytest.mark.parametrize("adequacy", ["auto", "labse"])
def test_the_encoder_finds_dropped_and_merged_sentences(adequacy):
    target = [*FRENCH[:2], f"{FRENCH[2]} {FRENCH[3]}", FRENCH[4], *FRENCH[6:]]
    beads = align_documents(ENGLISH, target, configure(src="en", tgt="fr", adequacy=adequacy))
    assert links(beads)[2:6] == [((2, 3), (2,)), ((4,), (3,)), ((5,), ()), ((6,), (4,))]


@pytest.mark.parametrize(
    "loose",
    [
        ("That was the last straw.", "Cette fois, la coupe était pleine."),
        ("We were done in.", "Nous n'en pouvions plus."),
    ],
)
def test_a_loose_translation_between_close_ones_is_paired(loose):
    source, target = zip(*STORY[:4], loose, *STORY[4:], strict=True)
    beads = align_documents(source, target, configure(src="en", tgt="fr"))
    assert links(beads) == [((i,), (i,)) for i in range(10)]


def test_the_encoder_is_spared_what_words_have_settled(monkeypatch):
    source, target = zip(*invented_pairs(400), strict=True)
    settings, seen = configure(src="en", tgt="fr"), set()
    encoder = EncoderOptions().load()
    embed = encoder.embed
    monkeypatch.setattr(encoder, "embed", lambda texts: seen.update(texts) or embed(texts))
    beads = align_documents([*source[:200], *ENGLISH, *source[200:]], [*target[:200], *FRENCH, *target[200:]], settings)
    assert links(beads) == [((i,), (i,)) for i in range(409)]
    assert 0 < len(seen.intersection(source)) < 100


@pytest.mark.parametrize("order", [[0, 1, 2, 4, 3, 5, 6, 7, 8], [0, 2, 3, 4, 5, 6, 1, 7, 8]])
def test_sentences_that_changed_places(order):
    beads = align_documents(ENGLISH, [FRENCH[i] for i in order], configure(src="en", tgt="fr"))
    assert links(beads) == [((i,), (order.index(i),)) for i in range(9)]


def test_unrelated_documents_give_no_pairs():
    assert not any(bead.paired for bead in align_documents(ENGLISH[:4], FRENCH[5:], configure(src="en", tgt="fr")))


def article(number, side, sentences=20):
    return [pair[side] for pair in invented_pairs(sentences, seed=number)]


@pytest.mark.parametrize("unrelated", [[], [1, 4, 5, 8], range(10)])
def test_a_folder_gives_no_pairs_from_its_unrelated_documents(unrelated, tmp_path, caplog):
    for side, code in enumerate(("qaa", "qab")):
        (tmp_path / code).mkdir()
        for number in range(10):
            lines = article(number + 100 * side * (number in unrelated), side)
            (tmp_path / code / f"{number}.txt").write_text("\n".join(lines), "utf-8")
    folders, related = (tmp_path / "qaa", tmp_path / "qab"), {f"{n}.txt" for n in range(10) if n not in unrelated}
    if related:
        assert set(align(*folders, "lines", src="qaa", tgt="qab")["document"]) == related
    else:
        with pytest.raises(InputError, match="seem to be unrelated"):
            align(*folders, "lines", src="qaa", tgt="qab")
    assert [number for number in range(10) if f"Skipped: {number}.txt" in caplog.text] == list(unrelated)


@pytest.mark.parametrize(
    ("source", "target", "is_unrelated"),
    [
        (article(1, 0, 6), article(1, 1, 6), False),
        (article(1, 0, 200), article(2, 1, 200), True),
        (article(1, 0, 300) + article(2, 0, 700), article(1, 1, 300) + article(3, 1, 700), False),
    ],
)
def test_a_single_pair_of_documents_is_judged_without_any_shared_word(source, target, is_unrelated):
    assert find_unrelated([(source, target)], [align_documents(source, target, LEXICAL)]) == [is_unrelated]
