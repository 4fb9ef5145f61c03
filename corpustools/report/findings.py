"""What a summary means, in sentences, for the verdict, the report and the card."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from corpustools.core.ledger import NO_PARTNER, SPLITS
from corpustools.core.summary import FaultPart, InputSummary, PairsSummary, Shift, Summary, WordCount
from corpustools.report.wording import counted, language_name, share

_MOST_INPUTS = 30
_MOST_SHIFTS = 3
_MOST_NAMED = 5
_FAR_WORSE = 0.2  # by how much an input's share of rejected rows must pass that of the others to be named
_ENOUGH_ROWS = 20  # for an input or a shifted stretch to raise an alarm
_LASTING_FAULTS = {
    "lower_case": ("is all in lower case", "sentence"),
    "capitals": ("is all in capitals", "sentence"),
    "simplified_mixed_in": ("mixes its two forms: it is mostly Traditional, but Simplified", "row"),
    "traditional_mixed_in": ("mixes its two forms: it is mostly Simplified, but Traditional", "row"),
    "private_use": ("has private-use glyphs that only one font can show", "row"),
}


def title(summary: Summary) -> str:
    return f"{languages(summary)} {'parallel' if 'target' in summary['tags'] else 'text'} corpus"


def title_of_pairs(summary: PairsSummary) -> str:
    names = list(
        dict.fromkeys(language_name(tag) for pair in summary["pairs"].values() for tag in pair["tags"].values())
    )
    listed = f"{len(names)} languages" if names[_MOST_NAMED:] else f"{', '.join(names[:-1])} and {names[-1]}"
    return f"Parallel corpus in {listed}"


def languages(summary: Summary) -> str:
    return "–".join(map(language_name, summary["tags"].values()))


def headline(summary: Summary | PairsSummary, verb: str = "Kept") -> str:
    kept, read, whole = summary["kept"], summary["read"], summary["sampled_from"]
    sample = f", in a sample of the input's {whole:,}" if whole else ""
    lone = summary["reasons"].get(NO_PARTNER, 0)
    aside = f" That leaves aside {counted(lone, 'line')} without a partner." if lone else ""
    return f"{verb} {kept:,} of {counted(read - lone, 'row')} ({share(kept, read - lone)}){sample}.{aside}"


def alarms(summary: Summary) -> list[str]:
    """Faults of whole files or stretches, which weigh more than any count of bad rows."""
    return [*summary["notes"], *_leaks(summary), *_shifts(summary), *_worst_input(summary), *lasting_faults(summary)]


def lasting_faults(summary: Summary) -> Iterator[str]:
    """What is wrong with the kept text and cannot be undone, so that a model trained on it would learn it."""
    for fault in summary["lasting_faults"]:
        side = f"The {fault['side']} ({language_name(summary['tags'][fault['side']])})"
        letters = " ".join(it if it.isalpha() else f"U+{ord(it):04X}" for it in fault["letters"])
        letters = f" ({letters})" if letters else ""
        degree, _, kind = fault["fault"].partition("_")
        diacritics, parts = kind.replace("_", " ") + letters, fault["parts"]
        if degree == "no":
            yield f"{side} lacks its {diacritics}: they are in {_in_parts(parts, 'sentence')}."
        elif degree == "uneven":
            most, fewer = _in_parts(parts[:1], "sentence"), _in_parts(parts[1:], "sentence")
            yield f"{side} is not spelled alike throughout: {diacritics} are in {most}, but in {fewer}."
        else:
            words, noun = _LASTING_FAULTS[fault["fault"]]
            yield f"{side} {words}{letters} in {_in_parts(parts, noun)}."


def limits(summary: Summary) -> Iterator[str]:
    """What was not checked, and what a user of the kept rows should know."""
    adequacy, skipped, contacts = summary["adequacy"], summary["settings"]["skip"], summary["contacts"]
    if not adequacy and "target" in summary["tags"]:
        yield "Adequacy was not scored, so pairs whose sides do not say the same thing may remain."
    if adequacy:
        yield from adequacy["notes"]
    for tag in summary["unchecked_languages"]:
        yield (
            f"The language model does not know {language_name(tag)}, so that side's language went unchecked, except "
            "for rows that are plainly in a big language such as English."
        )
    if skipped:
        yield f"These steps were turned off: {', '.join(skipped)}."
    if unreviewed := sum(draft["unreviewed"] for draft in summary["drafts"].values()):
        yield f"The kept rows include {counted(unreviewed, 'machine translation')} that no person has reviewed."
    if any(contacts.values()):
        emails = counted(contacts["emails"], "e-mail address", "e-mail addresses")
        phones = counted(contacts["phones"], "phone number")
        yield f"A search by pattern found {emails} and {phones} in the kept text. They were not removed."


def people(summary: Summary) -> Iterator[str]:
    """What reviewers and models did. Reviewers are not named."""
    statistics = summary["review_statistics"] or {}
    if reviews := summary["reviews"]:
        reviewers = len(statistics.get("reviewers", ()))
        who = counted(reviewers, "person", "people") if reviewers else "People"
        verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in reviews.items())
        yield f"{who} reviewed {counted(sum(reviews.values()), 'row')}: {verdicts}."
    if splits := summary["reviewed_splits"]:
        parts = (f"{count:,} of {summary['splits'][split]:,} in {split}" for split, count in splits.items())
        yield f"Reviewed rows that were kept: {', '.join(parts)}."
    if kappas := sorted(pair["kappa"] for pair in statistics.get("agreement", ()) if pair["kappa"] is not None):
        spread = f"{kappas[0]:.2f}" if len(kappas) == 1 else f"{kappas[0]:.2f} to {kappas[-1]:.2f}"
        yield f"Where two reviewers saw the same pairs, Cohen's kappa is {spread}."
    if sample := statistics.get("sample"):
        yield (
            f"In a random sample of {counted(sample['pairs'], 'kept pair')}, {sample['rate']:.1%} had errors before "
            f"correction (95% interval: {sample['low']:.1%} to {sample['high']:.1%})."
        )
    for model, draft in summary["drafts"].items():
        reviewed = draft["rows"] - draft["unreviewed"]
        yield f"The model {model} drafted {counted(draft['rows'], 'kept target')}; people reviewed {reviewed:,}."


def split_sources(summary: Summary) -> Iterator[str]:
    """Where the splits came from, if they were not all drawn row by row in this run."""
    for split in SPLITS:
        given = [entry for entry in summary["inputs"] if split in entry["given_splits"]]
        parts = [_given_part(entry, split) for entry in given[:_MOST_NAMED]]
        others = f" and {counted(len(given) - _MOST_NAMED, 'more input')}" if given[_MOST_NAMED:] else ""
        if given and (split != "train" or sum(entry["given_splits"][split] for entry in given) < summary["read"]):
            yield f"Taken as {split}: {', '.join(parts)}{others}."
    if summary["split_by"]:
        columns = ", ".join(name for name in summary["split_by"] if name not in summary["private_columns"])
        yield f"Each document{f' (by {columns})' if columns else ''} stands in one split."
    if frozen := summary["frozen"]:
        sizes = " and ".join(f"{counted(rows, 'row')} of {split}" for split, rows in frozen.items())
        flags = ", ".join(f"{rows:,} {name}" for name, rows in summary["flags"].items())
        doubts = f"The column flag marks the doubtful ones: {flags}." if flags else "None was found doubtful."
        yield f"Frozen, and so kept whole and unchanged: {sizes}. {doubts}"
        for split, rows in frozen.items():
            if added := summary["splits"][split] - rows:
                yield (
                    f"The {split} split also has {counted(added, 'row')} from outside the frozen sources. For scores "
                    "that compare with others', choose the rows by their origin."
                )
    if rows := summary["in_earlier_split"]:
        yield f"The earlier version's splits were kept for {counted(rows, 'row')}. --resplit draws new ones."
        if any(summary["homophones"].values()) and summary["settings"]["homophones"] == "counted":
            yield "The earlier version's homophone table was kept."


def private_columns(summary: Summary) -> Iterator[str]:
    """For the terminal and the report but not the card, since a column's name may itself be personal."""
    if names := summary["private_columns"]:
        yield f"These columns stay in the ledger, and are not published: {', '.join(names)}. --keep-columns adds one."


def largest_inputs(summary: Summary) -> Sequence[Mapping[str, Any]]:
    """The inputs for a table. Of very many, the smallest are added up in one last row."""
    if len(summary["inputs"]) <= _MOST_INPUTS:
        return list(summary["inputs"])
    inputs: list[Mapping[str, Any]] = sorted(summary["inputs"], key=lambda entry: -entry["read"])
    shown, rest = inputs[: _MOST_INPUTS - 1], inputs[_MOST_INPUTS - 1 :]
    others: dict[str, Any] = {key: sum(entry[key] for entry in rest) for key in ("read", "kept", "in_other_inputs")}
    for key in ("reasons", "dialects"):
        others[key] = dict(sum((Counter(entry[key]) for entry in rest), Counter()).most_common())
    return [*shown, others | {"origin": f"{len(rest):,} other inputs"}]


def unique_words(counts: WordCount) -> str:
    return f"{counts['unique']:,}" if counts["unique_is_exact"] else f"about {round(counts['unique'], -4):,}"


def describe_vocabulary(summary: Summary, side: str) -> str:
    before, after = (summary["words"][variant][side]["all"] for variant in ("default", "normalized"))
    shrink = before["unique"] - after["unique"]
    if not shrink:
        return f"{unique_words(before)} unique words, and as many when normalized."
    change = f"{share(abs(shrink), before['unique'])} {'fewer' if shrink > 0 else 'more'}"
    return f"{unique_words(before)} unique words become {unique_words(after)} when normalized, {change}."


def describe_dialect(summary: Summary, tag: str) -> str:
    """A row that could be in any of a language's dialects has the language's bare code."""
    is_bare = any(tag == expected.partition("-")[0] for expected in summary["tags"].values())
    return f"{language_name(tag)} with no clear mark of one dialect" if is_bare else language_name(tag)


def describe_shift(shift: Shift) -> str:
    """`offsets` say how far down the translations stand, the commonest first."""
    usual, *others = shift["offsets"]
    distance = f"{counted(abs(usual), 'line')} {'below' if usual > 0 else 'above'}"
    elsewhere = f", and in places up to {max(map(abs, shift['offsets'])):,} away" if others else ""
    lines = f"lines {shift['first_line']:,}–{shift['last_line']:,}"
    return f"{shift['origin']}, {lines}: translations stand {distance} their sources{elsewhere}."


def longest_first(shifts: list[Shift]) -> list[Shift]:
    return sorted(shifts, key=_rows_in, reverse=True)


def _given_part(entry: InputSummary, split: str) -> str:
    rows = entry["given_splits"][split]
    return entry["origin"] if rows == entry["read"] else f"{counted(rows, 'row')} of {entry['origin']}"


def _in_parts(parts: Sequence[FaultPart], noun: str) -> str:
    """`none of 80 sentences of a.tsv (test), 5 of 90 sentences (5.6%) of b.tsv and 3 more inputs`."""
    named = []
    for part in parts[:_MOST_NAMED]:
        rows, whole, split = part["rows"], counted(part["of"], noun), f" ({part['split']})" if part["split"] else ""
        count = f"{rows:,} of {whole} ({share(rows, part['of'])})" if rows else f"none of {whole}"
        named.append(f"{count} of {part['origin']}{split}")
    *others, last = named + ([counted(len(parts) - _MOST_NAMED, "more input")] if parts[_MOST_NAMED:] else [])
    return f"{', '.join(others)} and {last}" if others else last


def _rows_in(shift: Shift) -> int:
    return shift["last_id"] - shift["first_id"] + 1


def _leaks(summary: Summary) -> Iterator[str]:
    for leak in summary["leakage"] or []:
        first, second = leak["splits"]
        if leak["rows"]:
            yield f"The input's splits leak: {second} has {counted(leak['rows'], 'row')} with a sentence from {first}."


def _shifts(summary: Summary) -> Iterator[str]:
    """The longest shifted stretches. One of a few rows in a large corpus is not worth an alarm."""
    shifts = longest_first(summary["adequacy"]["shifts"] if summary["adequacy"] else [])
    long = [shift for shift in shifts if _rows_in(shift) >= min(_ENOUGH_ROWS, summary["read"] / 100)]
    yield from (f"Shifted stretch in {describe_shift(shift)}" for shift in long[:_MOST_SHIFTS])
    if long[_MOST_SHIFTS:]:
        yield f"There are {len(shifts):,} shifted stretches in all."


def _worst_input(summary: Summary) -> Iterator[str]:
    inputs = (entry for entry in summary["inputs"] if NO_PARTNER not in entry["reasons"])
    sizeable = [entry for entry in inputs if _ENOUGH_ROWS <= entry["read"] < summary["read"]]
    if not sizeable:
        return
    worst = min(sizeable, key=lambda entry: entry["kept"] / entry["read"])
    lost = worst["read"] - worst["kept"]
    others_lost, others_read = summary["rejected"] - lost, summary["read"] - worst["read"]
    if lost / worst["read"] > others_lost / others_read + _FAR_WORSE:
        yield (
            f"{worst['origin']} loses {share(lost, worst['read'])} of its rows, most often as "
            f"{next(iter(worst['reasons']))}; the other inputs lose {share(others_lost, others_read)}."
        )
