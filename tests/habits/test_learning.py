"""What is learned from a file, and what is left alone. The sentences are model-written."""

import random
import re

import polars as pl
import pytest

from corpustools.text.habits import learn_habits, undo

ROWS = 120
BOTH = ("source", "target")


@pytest.fixture(scope="module")
def pairs(good_pairs):
    """Half of them have a comma."""
    two_clauses = [
        (f"{first[0][:-1]}, and {second[0].lower()}", f"{first[1][:-1]}, et {second[1].lower()}")
        for first, second in zip(good_pairs[: ROWS // 2], good_pairs[-ROWS // 2 :], strict=True)
    ]
    return random.Random(0).sample([*two_clauses, *good_pairs[ROWS // 2 : ROWS]], ROWS)


def mended(pairs, skip=(), target="fr"):
    """The pairs without their habits, and the repairs' names. A pair's target is None in one-language text."""
    rows = pl.DataFrame(pairs, schema=dict.fromkeys(BOTH, pl.String), orient="row").with_row_index("line", 1)
    habits = learn_habits(rows, {"source": "en", "target": target} if pairs[0][1] else {"source": "en"}, skip)
    for side, habit in habits:
        rows = rows.with_columns(undo(habit, rows, side))
    return rows.select(BOTH).rows(), {habit.name for _, habit in habits}


def damaged(pairs, damage, sides=("target",), every=1):
    return [
        tuple(
            damage(text, n) if side in sides and n % every == 0 else text for side, text in zip(BOTH, pair, strict=True)
        )
        for n, pair in enumerate(pairs, 1)
    ]


def marked(mark):
    def damage(text, n):
        words = text.split()
        words[n * 7 % 11 % len(words)] += mark
        return " ".join(words)

    return damage


HABITS = {
    "row number": ("numbering", lambda text, n: f"{n * 37 % 1009}- {text}"),
    "bare number": ("numbering", lambda text, n: f"{n} {text}"),
    "reference": ("numbering", lambda text, n: f"{['Gen', 'Ruth', 'Job'][n // 50]} {n // 20}:{n % 20} {text}"),
    "Roman numeral": ("numbering", lambda text, n: f"{['I', 'II', 'IV', 'IX', 'XI', 'XV', 'XX'][n % 7]}. {text}"),
    "id": ("numbering", lambda text, n: f"a{n}f{n * 7}c0 {text}"),
    "number at the end": ("numbering", lambda text, n: f"{text} [{n}]"),
    "credit": ("boilerplate", lambda text, n: f"{text} - Radio Lafia"),
    "menu": ("boilerplate", lambda text, n: f"Home > News > {text}"),
    "section": ("boilerplate", lambda text, n: f"{text} | {['Sport', 'World news', 'Arts'][n % 3]}"),
    "bullet": ("markers", lambda text, n: f"• {text}"),
    "dagger": ("markers", marked("†")),
    "CSV": ("quoting", lambda text, n: f'"{text}"' if "," in text else text),
    "list of one": ("quoting", lambda text, n: f"['{text}']"),
    "bytes": ("quoting", lambda text, n: f"b'{text}'"),
    "low quote": ("wrong_character", lambda text, n: text.replace(",", "‚")),
    "tokenizer": ("tokenization", lambda text, n: text.replace(",", " ,").replace(".", " .")),
    "word pieces": ("tokenization", lambda text, n: f"{text[:1]}@@ {text[1:]}"),
}


@pytest.mark.parametrize(("name", "damage"), HABITS.values(), ids=HABITS)
def test_a_habit_is_undone_on_one_side_or_both_in_all_rows_or_some_and_in_one_language(pairs, name, damage):
    assert mended(damaged(pairs, damage)) == (pairs, {name})
    assert mended(damaged(pairs, damage, BOTH))[0] == pairs
    assert mended(damaged(pairs, damage, every=5))[0] == pairs
    assert mended(damaged(pairs[:30], damage))[0] == pairs[:30]
    alone = [(source, None) for source, _ in pairs]
    assert mended(damaged(alone, damage, ["source"]))[0] == alone


def test_a_skipped_repair_is_not_made(pairs):
    for name, damage in (HABITS[it] for it in ("row number", "menu", "bullet", "CSV", "low quote", "tokenizer")):
        assert mended(rows := damaged(pairs[:40], damage), [name]) == (rows, set())


def test_habits_that_hide_one_another_all_go(pairs):
    stacked = damaged(pairs, lambda text, n: f'"{n}- {marked("*")(text, n).replace(",", "‚")} | Lafia"')
    assert mended(stacked) == (pairs, {"quoting", "numbering", "markers", "wrong_character", "boilerplate"})


def test_speakers_go_and_speech_stays(pairs):
    speech = ("She said: We are late.", "Elle dit, nous sommes en retard.")
    rows = damaged(pairs, lambda text, n: f"{['AMA', 'DR KOFI', 'HOST'][n % 3]}: {text}", ["source"], every=2)
    assert mended([*rows, speech])[0] == [*pairs, speech]


@pytest.mark.parametrize("sides", [("target",), BOTH])
def test_a_sentence_keeps_the_number_that_it_starts_with(pairs, sides):
    counted = [("25 farmers came.", "25 fermiers sont venus."), ("Twelve came.", "12 sont venus.")]
    rows = damaged([*pairs, counted[0]], lambda text, n: f"{n} {text}", sides, every=2)
    numbered = damaged([counted[0]], lambda text, n: f"200 {text}", sides)
    assert mended([*rows, counted[1], *numbered])[0] == [*pairs, *counted, counted[0]]


def test_a_mark_stays_where_it_means_something(pairs):
    meant = [("It is 2+2, or 4.", "Cela fait 2+2, soit 4."), ("She got a B+ in C++.", "Elle a eu un B+ en C++.")]
    assert mended([*damaged(pairs, marked("+")), *meant])[0] == [*pairs, *meant]


@pytest.mark.parametrize("marks", ["« {} »", "– {}"])
def test_quotes_stay_where_the_other_side_marks_speech_too(pairs, marks):
    rows = [pair if n % 3 else (f'"{pair[0]}"', marks.format(pair[1])) for n, pair in enumerate(pairs)]
    assert mended(rows) == (rows, set())


def lowered(text):
    return text[0].lower() + text[1:]


NO_HABITS = {
    "address": lambda source, target, n: (f"Mr President, {lowered(source)}", f"Monsieur le Président ! {target}"),
    "first word": lambda source, target, n: (f"And {lowered(source)}", f"Et {lowered(target)}"),
    "translated ending": lambda source, target, n: (f"{source} (Applause)", f"{target} (Applaudissements)"),
    "speech after its verb": lambda source, target, n: (
        f"“{source}” she said.",
        f"{['Elle dit', 'Elle ajoute', 'Elle a alors dit'][n % 3]} : « {target} »",
    ),
    "years": lambda source, target, n: (f"{1800 + n * 7 % 200}: {source}", f"{1800 + n * 7 % 200} : {target}"),
    "amounts": lambda source, target, n: (
        f"{n * 37 % 89} men saw it. {source}",
        f"{n * 37 % 89} hommes l'ont vu. {target}",
    ),
    "placeholder": lambda source, target, n: (f"{{0}}: {source}", f"{{0}} : {target}"),
    "figure after its word": lambda source, target, n: (source, target.replace(" ", f" ({n}) ", 1)),
    "sign of a name": lambda source, target, n: (f"{source[:-1]} on Google +", f"{target[:-1]} sur Google +"),
    "web address": lambda source, target, n: (
        f"{source[:-1]} at shop{'abcdefg'[n % 7]}.net",
        f"{target[:-1]} sur shop{'abcdefg'[n % 7]}.net",
    ),
    "bracket for a letter": lambda source, target, n: (source, f"{['w', 'k', 'h'][n % 3]}) {lowered(target)}"),
    "letter": lambda source, target, n: (source, target.replace("e", "+")),
    "a script's own word": lambda source, target, n: (source, target.replace(" ", " ۽ ", 1)),
    "French spaces": lambda source, target, n: (f"{source[:-1]}?", f"{target[:-1]} ?"),
    "required field": lambda source, target, n: (f"{source[:-1]} *", f"{target[:-1]} *") if n % 3 else (source, target),
    "trade mark": lambda source, target, n: (f"{source[:-1]}™", f"{target[:-1]}™") if n % 3 else (source, target),
    "sign before the full stop": lambda source, target, n: (source, f"{target[:-1]} `ls`."),
    "hyphen that two words share": lambda source, target, n: (f"{source[:-1]} in pre- and post-war days.", target),
    "hyphen for a tone": lambda source, target, n: (source, target.replace("e ", "e- ")),
    "bar for a click": lambda source, target, n: (source, target.replace("i", "|")),
    "line break of a program": lambda source, target, n: (source.replace(" ", r"\n", 1), target.replace(" ", r"\n", 1)),
    "ordinal": lambda source, target, n: (f"{source[:-1]} in {1900 + n}.", f"{target[:-1]} {1900 + n}. godine."),
}


@pytest.mark.parametrize("every", [1, 4])
@pytest.mark.parametrize("change", NO_HABITS.values(), ids=NO_HABITS)
def test_what_recurs_and_means_something_stays(pairs, change, every):
    rows = [pair if n % every else change(*pair, n) for n, pair in enumerate(pairs)]
    assert mended(rows) == (rows, set())


ONE_LANGUAGE = {
    "second speaker": lambda text, n: f"{text[:-1]}? - {['Yes.', 'No, never.', 'Why?'][n % 3]}",
    "operator": lambda text, n: f"{text.split(',')[0][:-1]} for {n} * {n + 7} days.",
    "path through a menu": lambda text, n: f"{text[:-1]} → {['save it.', 'print it.'][n % 3 > 0]}",
}


@pytest.mark.parametrize("every", [1, 4])
@pytest.mark.parametrize("change", ONE_LANGUAGE.values(), ids=ONE_LANGUAGE)
def test_what_belongs_to_the_text_stays_with_no_translation_to_tell(pairs, change, every):
    rows = [(source if n % every else change(source, n), None) for n, (source, _) in enumerate(pairs)]
    assert mended(rows) == (rows, set())


def test_a_label_that_the_other_side_keeps_stays(pairs):
    rows = [
        (source, target) if n % 4 else (f"({'abc'[n % 3]}) {lowered(source)}", f"{'abc'[n % 3]}) {lowered(target)}")
        for n, (source, target) in enumerate(pairs)
    ]
    assert mended(rows) == (rows, set())


def test_the_frame_of_a_drill_stays():
    places = {"park": "公园", "market": "市场", "school": "学校", "station": "车站", "hospital": "医院"}
    rows = [
        (f"{n} people came to the {en}.", f"{n} 个人来到了{zh}。") for n in range(2, 9) for en, zh in places.items()
    ]
    assert mended(rows, target="zh") == (rows, set())


@pytest.mark.parametrize("unit", ["лв.", "BGN"])
def test_a_price_keeps_its_number_among_numbered_sentences(pairs, unit):
    prices = [(f"{n} BGN, with tax", f"{n} {unit} TTC") for n in (55, 36, 90)]
    numbered = damaged(pairs, lambda text, n: f"{n * 37 % 41 + 1} {text}", BOTH, every=5)
    assert mended([*numbered, *prices])[0] == [*pairs, *prices]


@pytest.mark.parametrize("hyphen", ["- ", "¬ ", "¬"])
def test_words_that_were_cut_at_the_end_of_a_line_are_joined(pairs, hyphen):
    cut = damaged(pairs, lambda text, n: re.sub(r"\b(\w{3})(\w{4,})", rf"\1{hyphen}\2", text, count=1), ["source"], 3)
    meant = ("We need short- and long-term plans.", "Il nous faut des plans à court et à long terme.")
    assert mended([*cut, meant]) == ([*pairs, meant], {"tokenization"})


@pytest.mark.parametrize("sign", ["|", r"\n", r"\r\n"])
def test_a_line_break_that_one_side_writes_out_becomes_a_space(pairs, sign):
    broken = damaged(
        pairs, lambda text, n: text.replace(", ", f",{sign}").replace(" the ", f" the{sign}"), ["source"], 2
    )
    assert mended(broken) == (pairs, {"wrong_character"})


@pytest.mark.parametrize(
    ("language", "tokenized", "text"),
    [
        ("en", "He said : “ No , it 's 9 : 30 ( or so ) . ”", "He said: “No, it's 9:30 (or so).”"),
        ("en", "They do n't , as ' experts ' say , pay $ 5 .", "They don't, as 'experts' say, pay $5."),
        ("fr", "Oui , dit l' homme : « Pourquoi ? » .", "Oui, dit l'homme : « Pourquoi ? »."),
        ("zh", "我们 明天 去 市场 ， 买 3 条 鱼 。", "我们明天去市场，买3条鱼。"),
    ],
)
def test_spaces_go_as_the_language_has_them(pairs, language, tokenized, text):
    rows = [
        (source, f"{source.split()[2]} {source.split()[1]}{n} , {tokenized}")
        for n, (source, _) in enumerate(pairs[:20])
    ]
    assert (
        mended([*rows, ("Yes.", tokenized)], skip=["boilerplate", "numbering", "markers"], target=language)[0][-1][1]
        == text
    )


def test_a_habit_that_is_rare_or_in_a_few_rows_stays(pairs):
    for rows in (damaged(pairs, HABITS["row number"][1], every=40), damaged(pairs[:8], HABITS["row number"][1])):
        assert mended(rows) == (rows, set())
