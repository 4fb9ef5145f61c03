"""The dataset under review, as the last run of `clean` left it."""

from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from corpustools.config import configure, pair_of
from corpustools.core.errors import InputError
from corpustools.core.summary import read_summary
from corpustools.io.dialect_models import load_dialects
from corpustools.languages.tags import parse_language
from corpustools.review.store import codes_of
from corpustools.text.repair import REPAIRS, repair


class ReviewedDataset:
    """The languages and the skipped repairs come from the run's summary, so typed text is repaired as the rest was."""

    def __init__(self, out: Path, **options: Any) -> None:
        summary = read_summary(out)
        if (rules := summary["settings"]["rules"]) and not options.get("rules") and not options.get("config"):
            raise InputError(f"{out} was cleaned with the language packs in '{rules}'. Give the same --rules here.")
        options |= {"src": summary["tags"]["source"], "tgt": summary["tags"].get("target")}
        options["skip"] = [name for name in summary["settings"]["skip"] if name in REPAIRS]
        self.out, self.summary, self.settings = out, summary, configure(**options)
        self.packs = pair_of(self.settings).packs
        self.codes = codes_of(self.settings.src, self.settings.tgt)

    @cached_property
    def dialects(self) -> dict[str, str]:
        """The names of the dialects that a reviewer may choose, by tag."""
        for pack in reversed(self.packs.values()):
            if dialects := load_dialects(pack):
                either = {pack.language.code: f"Any {parse_language(pack.language.code).name}"}
                return {tag: parse_language(tag).name for tag in dialects.tags} | either
        return {}

    def repaired(self, side: str, text: str) -> str:
        """Typed text, with look-alike letters and other slips mended as `clean` mends them."""
        return str(repair(pl.Series([text]), self.packs[side], self.settings.skip)["text"].item())

    def guide(self) -> str:
        """The scoring guide. The first call puts a copy in OUT/reviews/ for the maintainer to edit."""
        path = self.out / "reviews" / "guide.txt"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(Path(__file__).with_name("guide.txt").read_bytes())
        return path.read_text("utf-8-sig", errors="replace")

    def describe(self) -> dict[str, Any]:
        """What a reviewer needs to know before the first pair."""
        sides = {
            side: {"tag": pack.language.tag, "name": pack.language.name, "letters": pack.letters}
            for side, pack in self.packs.items()
        }
        title = self.summary["settings"].get("title") or "–".join(pack.language.name for pack in self.packs.values())
        return {"title": title, "sides": sides, "dialects": self.dialects, "guide": self.guide()}
