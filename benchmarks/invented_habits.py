"""Made-up habits, for benchmarks/habits.py to add to clean translations. All are model-written.

The code was developed on the first lot. The second was written afterwards.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import regex

Damage = Callable[[str, int, random.Random], str]  # a text, its row's number, and chance


@dataclass(frozen=True)
class Invented:
    """A row is mended if it is restored exactly or, where the fault has a `sign`, if it lacks that."""

    damage: Damage
    sides: tuple[str, ...] = ("target",)
    sign: str | None = None


SOURCE, BOTH = ("source",), ("source", "target")
BOOKS = ["Gen", "Exod", "Ps", "Matt", "Luke", "Acts", "Rom"]
TOWNS = ["Lagos", "Addis Ababa", "Kumasi", "Segou", "Parakou", "Dakar", "Kano", "Jinja", "Moshi"]
SPEAKERS = ["AMA", "KOFI", "HOST", "CALLER", "ESI", "NARRATOR"]


def before(label: Callable[[int, random.Random], str]) -> Damage:
    return lambda text, number, chance: label(number, chance) + text


def after(label: Callable[[int, random.Random], str]) -> Damage:
    return lambda text, number, chance: text + label(number, chance)


def strewn(mark: Callable[[random.Random], str]) -> Damage:
    """A mark after one or two words, or clauses where a script has no spaces."""

    def damage(text: str, number: int, chance: random.Random) -> str:
        ends = [found.end() for found in regex.finditer(r"[^\s\d](?=\s|$)|[，。]", text)] or [len(text)]
        for end in sorted(chance.sample(ends, min(len(ends), chance.randint(1, 2))), reverse=True):
            text = text[:end] + mark(chance) + text[end:]
        return text

    return damage


def replaced(old: str, new: str) -> Damage:
    return lambda text, number, chance: re.sub(old, new, text)


def tokenized(text: str, number: int, chance: random.Random) -> str:
    return " ".join(regex.findall(r"\d+(?:[.,:]\d+)+|\w+(?:['’-]\w+)*|\S", text))


def as_csv(text: str, number: int, chance: random.Random) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search('[,"]', text) else text


_SPACED_MARK = r"\s[,،፣，]|\s[.።।。]$"

FIRST_LOT = {
    "12. ": Invented(before(lambda n, _: f"{n}. ")),
    "bare number": Invented(before(lambda n, _: f"{n} ")),
    "bare verse number, both sides": Invented(before(lambda n, _: f"{n % 31 + 1} "), BOTH),
    "[12], shuffled": Invented(before(lambda _, chance: f"[{chance.randrange(9999)}] ")),
    "(12), both sides": Invented(before(lambda n, _: f"({n}) "), BOTH),
    "3:16": Invented(before(lambda n, _: f"{n // 25 + 1}:{n % 25 + 1} "), SOURCE),
    "Gen 3:16, both sides": Invented(before(lambda n, _: f"{BOOKS[n // 300]} {n // 25 + 1}:{n % 25 + 1} "), BOTH),
    "id": Invented(before(lambda n, _: f"seg_{n:05}|")),
    "time": Invented(before(lambda n, _: f"00:{n // 15 % 60:02}:{n * 4 % 60:02} ")),
    "number at the end": Invented(after(lambda n, _: f" {n}")),
    "page at the end": Invented(after(lambda n, _: f" (p. {n // 9 + 1})"), SOURCE),
    "credit": Invented(after(lambda *_: " - Sahel Tribune")),
    "three credits": Invented(after(lambda _, chance: " | " + chance.choice(["Radio Lafia", "Le Messager", "KBN"]))),
    "credit, both sides": Invented(after(lambda *_: " © example.org"), BOTH),
    "plain call at the end": Invented(after(lambda *_: " Read more"), SOURCE),
    "sentence at the end": Invented(after(lambda *_: " Subscribe to our newsletter today.")),
    "menu": Invented(before(lambda *_: "Home > News > World > ")),
    "menu of plain words": Invented(before(lambda *_: "Home News Sport Contact ")),
    "agency": Invented(before(lambda *_: "(APA) - "), SOURCE),
    "speakers": Invented(before(lambda _, chance: chance.choice(SPEAKERS) + ": ")),
    "dateline": Invented(before(lambda _, chance: chance.choice(TOWNS).upper() + " (APA) - "), SOURCE),
    "photographer": Invented(
        after(lambda _, chance: f" (Photo: {chance.choice(SPEAKERS).title()} {chance.choice(TOWNS)})")
    ),
    "address": Invented(after(lambda n, chance: f" Source: example.org/{chance.choice(TOWNS).lower()}/{n}")),
    "bullet": Invented(before(lambda *_: "• ")),
    "dash": Invented(before(lambda *_: "- "), SOURCE),
    "empty cells": Invented(after(lambda *_: ";;;")),
    "dagger": Invented(strewn(lambda _: "†")),
    "asterisk, both sides": Invented(strewn(lambda _: "*"), BOTH),
    "[7]": Invented(strewn(lambda chance: f"[{chance.randint(1, 60)}]")),
    "[citation needed]": Invented(strewn(lambda _: " [citation needed]"), SOURCE),
    "raised digit": Invented(strewn(lambda chance: chance.choice("¹²³⁴"))),
    "CSV": Invented(as_csv, SOURCE),
    "CSV, both sides": Invented(as_csv, BOTH),
    "list of one": Invented(lambda text, *_: f"['{text}']"),
    "backslashes": Invented(replaced('"', r'\\"'), SOURCE),
    "tokenized": Invented(tokenized, BOTH, _SPACED_MARK),
    "cedilla for comma": Invented(replaced("[,،፣，]", "¸"), sign="¸"),
    "accent for apostrophe": Invented(replaced(r"(?<=\w)'(?=\w)", "´"), SOURCE),
    "bar for full stop": Invented(replaced("[.።।。]$", "|"), sign=r"\|$"),
}


def digits_of(zero: str, number: int) -> str:
    return "".join(chr(ord(zero) + int(digit)) for digit in str(number))


def roman(number: int) -> str:
    return "X" * (number // 10) + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][number % 10]


def in_turn(*damages: Damage) -> Damage:
    return lambda text, number, chance: reduce(lambda done, damage: damage(done, number, chance), damages, text)


SECOND_LOT = {
    "No. 12 /": Invented(before(lambda n, _: f"No. {n + 400} / ")),
    "§ 4.2, both sides": Invented(before(lambda n, _: f"§ {n // 9 + 1}.{n % 9 + 1} "), BOTH),
    "Arabic digits": Invented(before(lambda n, _: digits_of("٠", n + 1) + "ـ ")),
    "Roman numerals": Invented(before(lambda n, _: roman(n % 30 + 1) + ". "), SOURCE),
    "letters of a list": Invented(before(lambda n, _: "abcdefg"[n % 7] + ") ")),
    "number without a space": Invented(before(lambda n, _: str(n % 45 + 1)), SOURCE),
    "hexadecimal id": Invented(before(lambda _, chance: f"{chance.getrandbits(32):08x} ")),
    "chat stamp": Invented(before(lambda n, _: f"[{n % 28 + 1:02}/03/2021, {n % 24:02}:{n * 7 % 60:02}] ")),
    "sound file at the end": Invented(after(lambda n, _: f" rec_{n:04}.wav"), SOURCE),
    "score at the end": Invented(after(lambda _, chance: f" ||| {chance.random():.4f}")),
    "verse at the end": Invented(after(lambda n, chance: f" ({chance.choice(BOOKS)} {n // 20 + 1}:{n % 20 + 1})")),
    "credit in Cyrillic": Invented(after(lambda *_: " // Вести дня")),
    "credit with no space": Invented(after(lambda *_: "Tous droits réservés"), SOURCE),
    "hash tags": Invented(after(lambda *_: " #news #africa")),
    "Advertisement": Invented(before(lambda *_: "ADVERTISEMENT "), SOURCE),
    "language token": Invented(before(lambda *_: ">>xx<< "), SOURCE),
    "prompt": Invented(before(lambda *_: "Here is the translation: ")),
    "menu and credit": Invented(lambda text, *_: f"Accueil » Monde » {text} — Partager"),
    "sections": Invented(before(lambda _, chance: f"[{chance.choice(['Sport', 'Politics', 'World news', 'Arts'])}] ")),
    "written line break": Invented(after(lambda *_: r"\n"), BOTH),
    "pilcrow": Invented(before(lambda *_: "¶ "), BOTH),
    "caret": Invented(strewn(lambda _: "^")),
    "reference mark": Invented(strewn(lambda _: " ※")),
    "{12}": Invented(strewn(lambda chance: f"{{{chance.randint(1, 99)}}}"), SOURCE),
    "[b], both sides": Invented(strewn(lambda chance: f"[{chance.choice('abcdef')}]"), BOTH),
    "bold words": Invented(lambda text, *_: regex.sub(r"(?<= )(\p{L}{7,})(?= )", r"**\1**", text, count=1), SOURCE),
    "guillemets round all": Invented(lambda text, *_: f"«{text}»"),
    "number within CSV": Invented(lambda text, n, chance: as_csv(f"{n}, {text}", n, chance), SOURCE),
    "number, mark and credit": Invented(
        in_turn(strewn(lambda _: "‡"), before(lambda n, _: f"{n}: "), after(lambda *_: " [via Afrik Hebdo]"))
    ),
    "Penn Treebank": Invented(
        in_turn(replaced(r"([,;:?!]|\.$)", r" \1"), replaced(r"(n't|'s|'re)\b", r" \1")), SOURCE, r" [,;:?!]| 's| n't"
    ),
    "underscores for spaces": Invented(replaced(" ", "_"), SOURCE),
    "wide comma": Invented(replaced(", ", "，"), SOURCE, "，"),
    "ring for full stop": Invented(replaced(r"\.$", "。"), SOURCE),
    "¿ for apostrophe": Invented(replaced(r"(?<=\w)'(?=\w)", "¿"), SOURCE),
}
