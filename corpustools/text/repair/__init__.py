"""Repairs: what turns damaged text back into what its author wrote. Correct text, in any script, stays as it is."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

import polars as pl

from corpustools.languages.packs import Pack
from corpustools.text.edits import TextEdit, change_where, substituting
from corpustools.text.repair import (
    characters,
    display_codes,
    escapes,
    legacy_font,
    markup,
    mojibake,
    spelling,
    stand_ins,
)

REPAIRS = {
    "mojibake": "UTF-8 that had been read in another encoding was restored: Ã© to é, É› to ɛ.",
    "entities": "HTML entities and the escapes of Moses, Excel and JSON were decoded: &amp;#39; to an apostrophe.",
    "subtitle_codes": "The times, styles and line breaks of subtitles were removed.",
    "terminal_codes": "A terminal's colour and cursor codes were removed.",
    "tags": "HTML and XML tags were removed.",
    "emoji": "Emoji were removed.",
    "punctuation": "Punctuation typed with other marks became the language's own: ፡፡ to ።.",
    "control_characters": "Control characters, and invisible ones that the script does not use, were removed.",
    "spaces": "Tabs, line breaks and runs of spaces became one space, and the ends were trimmed.",
    "look_alikes": "Look-alike letters became the language's own: Greek ε to ɛ.",
    "marks": "A mark that a letter had twice was kept once, and a line below a letter became the dot: e̩ to ẹ.",
    "nfc": "Letters and their accents were composed (Unicode NFC).",
    "stand_ins": "Digits and signs typed for letters were replaced in known words: s3 to sɛ.",
    "legacy_font": "Letters typed for an old font became those that it showed: Hausa qasar to ƙasar.",
}
_BITS = {name: 1 << place for place, name in enumerate(REPAIRS)}

# Real text needs a few rounds. The limit keeps a line of tags within tags within tags from taking quadratic time.
_MAX_ROUNDS = 40


class _Step(NamedTuple):
    name: str
    suspects: str  # a pattern that every row which the step would change holds
    change: TextEdit


def repair(texts: pl.Series, pack: Pack, skip: Collection[str] = ()) -> pl.DataFrame:
    """The repaired `text`, and the names of the `repairs` that changed each row."""
    steps = [step for step in _steps(pack) if step.name not in skip]
    if "spaces" in skip:  # a row must still fit on one line of a file
        steps.append(_Step("spaces", characters.LINE_BREAK, substituting(characters.LINE_BREAK, " ")))
    texts = texts.cast(pl.String)
    rows = texts.str.contains("|".join(f"(?:{step.suspects})" for step in steps)).arg_true()
    pending = pl.DataFrame({"row": rows, "text": texts.gather(rows)})
    fixed, made = texts.clone(), pl.zeros(len(texts), pl.UInt32, eager=True)
    for _ in range(_MAX_ROUNDS):
        if pending.is_empty():
            break
        pending = _first_changes(pending, steps)
        fixed.scatter(pending["row"], pending["text"])
        made.scatter(pending["row"], made.gather(pending["row"]) | pending["bit"])
    names = {bits: [name for name, bit in _BITS.items() if bits & bit] for bits in {0, *made.unique()}}
    return pl.DataFrame({"text": fixed, "repairs": made.replace_strict(names, return_dtype=pl.List(pl.String))})


def _first_changes(rows: pl.DataFrame, steps: list[_Step]) -> pl.DataFrame:
    """The rows that some step changes, each changed by the first such step only.

    So a step never sees damage that an earlier one can undo, as `spaces` would the no-break space inside mojibake.
    """
    changed = []
    for step in steps:
        after = change_where(rows["text"], step.suspects, step.change)
        differs = after != rows["text"]
        changed.append(rows.with_columns(text=after, bit=pl.lit(_BITS[step.name], pl.UInt32)).filter(differs))
        rows = rows.filter(~differs)
        if rows.is_empty():
            break
    return pl.concat(changed, rechunk=True).sort("row")


def _steps(pack: Pack) -> Iterator[_Step]:
    yield _Step("entities", markup.ENTITY, markup.decode_entities)
    yield _Step("entities", escapes.IN_WORD, escapes.decode_escapes)
    yield _Step("mojibake", mojibake.suspects(pack), partial(mojibake.undo_mojibake, pack=pack))
    yield _Step("subtitle_codes", display_codes.SUBTITLE, display_codes.remove_subtitle_codes)
    yield _Step("terminal_codes", display_codes.TERMINAL, display_codes.remove_terminal_codes)
    yield _Step("tags", markup.TAG, partial(markup.remove_tags, pack=pack))
    yield _Step("emoji", characters.EMOJI, characters.remove_emoji)
    for rule in pack.rules.get("punctuation", []):
        substitute = substituting(rule["pattern"], rule["replacement"])
        change = partial(change_where, chosen=rule.get("where", ""), change=substitute)
        yield _Step("punctuation", rule["pattern"], change)
    yield _Step("control_characters", characters.INVISIBLE, characters.remove_invisible)
    yield _Step("spaces", characters.BAD_SPACES, characters.tidy_spaces)
    for suspects, edit in spelling.look_alike_edits(pack):
        yield _Step("look_alikes", suspects, edit)
    if "marks" in pack.rules:
        yield _Step("marks", spelling.MARK, partial(spelling.mend_marks, typed=pack.rules["marks"].get("typed", {})))
    yield _Step("nfc", characters.MAY_COMPOSE, lambda texts: texts.str.normalize("NFC"))
    if "stand_ins" in pack.rules and (signs := pack.rules["stand_ins"]["signs"]):
        yield _Step("stand_ins", stand_ins.suspects(signs), partial(stand_ins.replace_stand_ins, pack=pack))
    if (font := pack.rules.get("legacy_font")) and font["letters"]:
        yield _Step("legacy_font", legacy_font.suspects(font), partial(legacy_font.replace_legacy_letters, rule=font))
