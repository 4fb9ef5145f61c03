import pytest

from corpustools.core.errors import InputError
from corpustools.review.beads import BeadText, Documents, Edit
from corpustools.review.store import codes_of

PROPOSAL = [
    BeadText(["It rained all night."], ["Il a plu toute la nuit."], 0.99),
    BeadText(["The river rose."], ["La rivière a monté, et le pont a fermé."], 0.6),
    BeadText(["The bridge closed."], [], 0.4),
    BeadText(["Read more stories."], ["Tous droits réservés."], 0.7),
]
PROPOSED_PAIRS = [(group.source[0], group.target[0]) for group in PROPOSAL if group.target]


@pytest.fixture
def documents(out, ledger_of):
    ledger_of(PROPOSED_PAIRS, out)
    documents = Documents(out)
    documents.add("story", codes_of("en", "fr"), PROPOSAL)
    return documents


def beads_of(documents):
    return documents.view("Ama", 1, 0)["beads"]


def edit(documents, action, *indices, reviewer="Ama", **more):
    documents.edit(reviewer, 1, Edit(action, tuple(beads_of(documents)[index]["id"] for index in indices), **more))


def test_the_most_doubtful_bead_comes_first_unless_someone_is_at_it(out):
    out.mkdir()
    documents = Documents(out)
    scores = {7: 0.2, 8: 0.3, 30: 0.4}
    documents.add("long", codes_of("en", "fr"), [BeadText([f"{n}"], ["x"], scores.get(n, 0.99)) for n in range(40)])
    views = [documents.view(name, 1, None) for name in ("Ama", "Kofi")]
    assert [view["beads"][view["chosen"]]["source"] for view in views] == [["7"], ["30"]]


def test_a_fix_replaces_the_proposed_pairs_in_the_next_clean(documents, out, ledger_of):
    edit(documents, "merge", 1, 2)
    edit(documents, "accept", 1)
    edit(documents, "skip", 2)
    assert ledger_of(PROPOSED_PAIRS, out).select("source", "review", "reason").rows() == [
        ("It rained all night.", None, None),
        ("The river rose.", "rejected", "reviewer_rejected"),
        ("Read more stories.", "rejected", "reviewer_rejected"),
        ("The river rose. The bridge closed.", "accepted", None),
    ]


def test_merging_and_splitting_back_rejects_nothing(documents, out, ledger_of):
    edit(documents, "merge", 0, 1)
    edit(documents, "split", 0, cut=(1, 1))
    assert ledger_of(PROPOSED_PAIRS, out)["review"].to_list() == [None] * 3


def test_adding_a_document_again_keeps_the_work(documents):
    edit(documents, "accept", 0)
    documents.add("renamed", codes_of("en", "fr"), PROPOSAL)
    assert documents.listed(codes_of("en", "fr")) == [{"id": 1, "name": "story", "beads": 4, "open": 3, "doubtful": 3}]


def test_undo_goes_back_step_by_step(documents):
    before = beads_of(documents)
    edit(documents, "split", 3, cut=(1, 0))
    edit(documents, "merge", 2, 3)
    documents.undo("Ama", 1)
    documents.undo("Ama", 1)
    assert beads_of(documents) == before


def test_no_edit_overwrites_another_reviewers(documents):
    stale = beads_of(documents)[1]["id"]
    edit(documents, "merge", 1, 2)
    with pytest.raises(InputError, match="Someone else"):
        documents.edit("Kofi", 1, Edit("accept", (stale,)))
    edit(documents, "accept", 1, reviewer="Kofi")
    with pytest.raises(InputError, match="Someone else"):
        documents.undo("Ama", 1)


def test_edits_that_make_no_sense(documents):
    with pytest.raises(InputError, match="two neighbours"):
        edit(documents, "merge", 0, 2)
    with pytest.raises(InputError, match="at least one sentence"):
        edit(documents, "split", 0, cut=(1, 1))
