import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from corpustools.core.errors import InputError
from corpustools.review.answers import Answer
from corpustools.review.dispatcher import Dispatcher
from corpustools.review.statistics import read_statistics
from corpustools.review.store import store_path
from corpustools.review.verdicts import load_verdicts

PAIR = ("The shop is open today.", "Le caf&eacute; est ouvert aujourd'hui.")
MENDED = "Le magasin est ouvert aujourd'hui."


def judge(dispatcher, queue="priority", **answer):
    dispatcher.record("Ama", Answer(int(dispatcher.next("Ama", queue)["key"]), **answer))


def outcomes(ledger):
    return ledger.select("target", "review", "reason").rows()


def test_without_a_store_nothing_is_made(tmp_path):
    assert load_verdicts(tmp_path, "en", "fr").is_empty()
    assert read_statistics(tmp_path) is None
    assert not any(tmp_path.iterdir())


def test_a_correction_finds_its_pair_whatever_changed_around_it(dispatcher_for, out, ledger_of):
    judge(dispatcher_for([PAIR]), score=4, target=MENDED)
    corrected = [(MENDED, "corrected", None)]
    assert outcomes(ledger_of([PAIR], out, skip="entities")) == corrected
    assert outcomes(ledger_of([(PAIR[0], "Le café est  ouvert aujourd'hui.")], out)) == corrected
    assert outcomes(ledger_of([(PAIR[0], MENDED)], out)) == corrected
    assert Dispatcher(out).next("Ama", "priority") is None
    assert ledger_of([PAIR[::-1]], out, src="fr", tgt="en")["source"].item() == MENDED


@pytest.mark.parametrize(("answer", "kept"), [({"reject": True}, []), ({"target": MENDED}, [MENDED])])
def test_a_near_copy_does_not_take_the_place_of_a_wrong_pair(dispatcher_for, out, ledger_of, answer, kept):
    pairs = [PAIR, ("the shop is open today", "le café est ouvert aujourd'hui")]
    judge(dispatcher_for(pairs), **answer)
    assert [target for target, _, reason in outcomes(ledger_of(pairs, out)) if reason is None] == kept


def test_nor_does_a_copy_in_like_sounding_letters(dispatcher_for, out, ledger_of):
    pairs = [("The rain is heavy today.", "ፀሐይ ዛሬ በጣም ታበራለች።"), ("The rain is heavy today.", "ጸሀይ ዛሬ በጣም ታበራለች።")]
    judge(dispatcher_for(pairs, tgt="am"), reject=True)
    assert ledger_of(pairs, out, tgt="am")["reason"].to_list() == ["reviewer_rejected"] * 2


def test_the_users_own_pack_is_asked_for(out, tmp_path, ledger_of):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/ee.toml").write_text('letters = ["ɖ"]', "utf-8")
    ledger_of([("Thank you.", "Akpe na wò.")], out, tgt="ee", rules=tmp_path / "packs")
    with pytest.raises(InputError, match="same --rules"):
        Dispatcher(out)
    assert "ɖ" in Dispatcher(out, rules=tmp_path / "packs").dataset.describe()["sides"]["target"]["letters"]


def test_a_rejected_row_is_rescued(dispatcher_for, out, ledger_of):
    pairs = [("Open the big red door now.", "Open the big red door now.")]
    dispatcher = dispatcher_for(pairs)
    assert dispatcher.next("Ama", "rejected")["reason"] == "untranslated"
    judge(dispatcher, "rejected", score=9)
    assert outcomes(ledger_of(pairs, out)) == [(pairs[0][1], "accepted", None)]


def test_a_translation_belongs_to_its_language(dispatcher_for, out, ledger_of):
    pairs = [("Good morning.", "")]
    judge(dispatcher_for(pairs, tgt="tw"), "translate", target="Maakye.")
    assert outcomes(ledger_of(pairs, out, tgt="ee")) == [("", None, "empty")]
    assert outcomes(ledger_of(pairs, out, tgt="tw-akuapem")) == [("Maakye.", "corrected", None)]


def test_monolingual_text_is_corrected(dispatcher_for, out, tmp_path, ledger_of):
    (tmp_path / "lines.txt").write_text("The shop are open today.\n")
    judge(dispatcher_for(tmp_path / "lines.txt", tgt=None), score=6, source=PAIR[0])
    assert ledger_of(tmp_path / "lines.txt", out, tgt=None).select("source", "target").row(0) == (PAIR[0], None)


def test_a_store_of_version_1_opens(dispatcher_for, out, ledger_of, twi_pairs):
    ledger_of(twi_pairs, out, tgt="tw")
    store_path(out).parent.mkdir()
    with closing(sqlite3.connect(store_path(out))) as db:
        db.executescript(Path(__file__).with_name("store-v1.sql").read_text("utf-8"))
    assert sorted(Dispatcher(out).next(name, "priority")["line"] for name in "ABC") == [4, 5, 6]
    ledger = ledger_of(twi_pairs, out, tgt="tw")
    assert ledger["review"].to_list() == ["accepted", "corrected", "rejected", None, None, None, "accepted"]
    assert ledger["target"][1] == "Me na tɔn mpataa wɔ dwam."


def test_a_newer_or_damaged_store_is_refused_and_left_alone(dispatcher_for, out, ledger_of):
    dispatcher_for([PAIR])
    with closing(sqlite3.connect(store_path(out))) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match=r"version 2.*Upgrade"):
        ledger_of([PAIR], out)
    store_path(out).write_text("This is no database. " * 20)
    with pytest.raises(InputError, match="cannot use the review store"):
        ledger_of([PAIR], out)
    assert store_path(out).read_text() == "This is no database. " * 20
