"""E-mail addresses and phone numbers, found by pattern."""

import polars as pl

from corpustools.text.scan import Scan

_DIGIT = r"(?:[\s.()/‐‑–-]{0,3}\d)"  # with what may part it from the digit before
_START, _END = r"(?:^|[^\d\p{Latin}.,/=_#+–-]|\p{L}[.,-])", r"(?:$|[^\d:%\p{Latin}])"
_CALL_WORD = (
    r"(?i:\b(?:t[eé]l(?:[eé][fp]\w*)?|\w*phones?|mob(?:ile)?|cell|fax|whatsapp|hotline|sms|momo|contacts?"
    r"|wa\.me/|(?:my|his|her|our) number|(?:call|ring|reach|text|whatsapp|contact|phone) \w+ (?:at|on)|call))"
)
# Amounts, years, dates and times have none of these shapes.
_PHONES = (
    rf"\+ ?\(?[1-9]{_DIGIT}{{8,14}}",  # international
    rf"{_START}00 ?[1-9](?:[ .()-]{{0,3}}\d){{9,13}}{_END}",  # the same, with 00 for the plus
    rf"{_START}[0٠۰०০๐０][\d--0](?:\)?[\s.-]?\d){{8,9}}{_END}",  # national, with the trunk zero
    rf"{_START}(?:1-)?\d{{3}}(?:\) ?|[.-])\d{{3}}[.-]\d{{4}}{_END}",  # North American
    rf"{_CALL_WORD}(?: (?:number|no|nr|is))*[\s.:(]{{0,4}}\d{_DIGIT}{{6,13}}",  # any layout, after a word such as Tel
)
_EMAILS = (
    r"[\p{L}\p{N}_](?:[@＠]|%40)[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)*\.\p{Latin}{2}",
    r"[a-z0-9](?: @ [a-z0-9-]+ ?|@[a-z0-9-]+ )\. ?(?:com|org|net|edu|gov|[a-z]{2})\b",  # tokenized
    r"(?i:[a-z0-9] ?[\[(]at[\])] ?[a-z0-9-]+(?:\.| ?[\[(]dot[\])] ?)[a-z]{2})",  # hidden from crawlers
)
CONTACTS = {"emails": "|".join(_EMAILS), "phones": "|".join(_PHONES)}
# Dates, times in a row and book numbers can have the shape of a phone number, and logo@2x.png that of an address.
_LOOK_ALIKES = r"\b\d\d[./-]\d\d[./-](?:19|20)\d\d\b|(?i:isbn)[\s:-]*\d[\d -]+|\d\d\.[0-5]\d \d\d\.[0-5]\d|@\dx\."
_FEWEST_DIGITS = 7


def count_contacts(texts: pl.Series, kind: str) -> pl.Series:
    """How many contact details of one kind each text holds."""
    return texts.str.replace_all(_LOOK_ALIKES, "date").str.count_matches(CONTACTS[kind])


def has_contact(texts: pl.Series, scan: Scan | None = None) -> pl.Series:
    """True where a text holds any. Only those with the characters for one are searched."""
    scan = scan or Scan(texts)
    suspects = pl.Series((scan.count(r"\p{Nd}") >= _FEWEST_DIGITS) | (scan.count(r"[@＠%\[(]") > 0)).arg_true()
    found = pl.repeat(False, len(texts), eager=True)
    if suspects.is_empty():
        return found
    return found.scatter(suspects, sum(count_contacts(texts.gather(suspects), kind) for kind in CONTACTS) > 0)
