import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from corpustools.core.errors import InputError
from corpustools.review.answers import Answer
from corpustools.review.desk import Desk
from corpustools.review.statistics import read_statistics
from corpustools.review.store import store_path
from corpustools.review.verdicts import load_verdicts

PAIR = ("The shop is open today.", "Le caf&eacute; est ouvert aujourd'hui.")
MENDED = "Le magasin est ouvert aujourd'hui."


def judge(desk, queue="priority", **answer):
    desk.record("Ama", Answer(int(desk.next("Ama", queue)["key"]), **answer))


def outcomes(ledger):
    return ledger.select("target", "review", "reason").rows()


def test_without_a_store_nothing_is_made(tmp_path):
    assert load_verdicts(tmp_path).is_empty()
    assert read_statistics(tmp_path) is None
    assert not any(tmp_path.iterdir())


def test_a_correction_finds_its_pair_whatever_changed_around_it(desk_for, out, ledger_of):
    judge(desk_for([PAIR]), score=4, target=MENDED)
    corrected = [(MENDED, "corrected", None)]
    assert outcomes(ledger_of([PAIR], out, skip="entities")) == corrected
    assert outcomes(ledger_of([(PAIR[0], "Le café est  ouvert aujourd'hui.")], out)) == corrected
    assert outcomes(ledger_of([(PAIR[0], MENDED)], out)) == corrected
    assert Desk(out).next("Ama", "priority") is None
    assert ledger_of([PAIR[::-1]], out, src="fr", tgt="en")["source"].item() == MENDED


@pytest.mark.parametrize(("answer", "kept"), [({"reject": True}, []), ({"target": MENDED}, [MENDED])])
def test_a_near_copy_does_not_take_the_place_of_a_wrong_pair(desk_for, out, ledger_of, answer, kept):
    pairs = [PAIR, ("the shop is open today", "le café est ouvert aujourd'hui")]
    judge(desk_for(pairs), **answer)
    assert [target for target, _, reason in outcomes(ledger_of(pairs, out)) if reason is None] == kept


def test_nor_does_a_copy_in_like_sounding_letters(desk_for, out, ledger_of):
    pairs = [("The rain is heavy today.", "ፀሐይ ዛሬ በጣም ታበራለች።"), ("The rain is heavy today.", "ጸሀይ ዛሬ በጣም ታበራለች።")]
    judge(desk_for(pairs, tgt="am"), reject=True)
    assert ledger_of(pairs, out, tgt="am")["reason"].to_list() == ["reviewer_rejected"] * 2


def test_the_users_own_pack_is_asked_for(out, tmp_path, ledger_of):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/ee.toml").write_text('letters = ["ɖ"]', "utf-8")
    ledger_of([("Thank you.", "Akpe na wò.")], out, tgt="ee", rules=tmp_path / "packs")
    with pytest.raises(InputError, match="same --rules"):
        Desk(out)
    assert "ɖ" in Desk(out, rules=tmp_path / "packs").dataset.describe()["sides"]["target"]["letters"]


def test_a_rejected_row_is_rescued(desk_for, out, ledger_of):
    pairs = [("Open the big red door now.", "Open the big red door now.")]
    desk = desk_for(pairs)
    assert desk.next("Ama", "rejected")["reason"] == "untranslated"
    judge(desk, "rejected", score=9)
    assert outcomes(ledger_of(pairs, out)) == [(pairs[0][1], "accepted", None)]


def test_a_translation_belongs_to_its_language(desk_for, out, ledger_of):
    pairs = [("Good morning.", "")]
    judge(desk_for(pairs, tgt="tw"), "translate", target="Maakye.")
    assert outcomes(ledger_of(pairs, out, tgt="ee")) == [("", None, "empty")]
    assert outcomes(ledger_of(pairs, out, tgt="tw-akuapem")) == [("Maakye.", "corrected", None)]


def test_monolingual_text_is_corrected(desk_for, out, tmp_path, ledger_of):
    (tmp_path / "lines.txt").write_text("The shop are open today.\n")
    judge(desk_for(tmp_path / "lines.txt", tgt=None), score=6, source=PAIR[0])
    assert ledger_of(tmp_path / "lines.txt", out, tgt=None).select("source", "target").row(0) == (PAIR[0], None)


def test_a_store_of_version_1_opens(desk_for, out, ledger_of, twi_pairs):
    ledger_of(twi_pairs, out, tgt="tw")
    store_path(out).parent.mkdir()
    with closing(sqlite3.connect(store_path(out))) as db:
        db.executescript(Path(__file__).with_name("store-v1.sql").read_text("utf-8"))
    assert sorted(Desk(out).next(name, "priority")["line"] for name in "ABC") == [4, 5, 6]
    ledger = ledger_of(twi_pairs, out, tgt="tw")
    assert ledger["review"].to_list() == ["accepted", "corrected", "rejected", None, None, None, "accepted"]
    assert ledger["target"][1] == "Me na tɔn mpataa wɔ dwam."


def test_a_newer_or_damaged_store_is_refused_and_left_alone(desk_for, out, ledger_of):
    desk_for([PAIR])
    with closing(sqlite3.connect(store_path(out))) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match=r"version 2.*Upgrade"):
        ledger_of([PAIR], out)
    store_path(out).write_text("This is no database. " * 20)
    with pytest.raises(InputError, match="cannot use the review store"):
        ledger_of([PAIR], out)
    assert store_path(out).read_text() == "This is no database. " * 20
