"""report.html: one page that needs no network, and stays small at any corpus size."""

import base64
import hashlib
from collections import defaultdict
from typing import Any

from markupsafe import Markup

from corpustools.core.summary import Summary
from corpustools.report.charts import charts, funnel, length_quantile
from corpustools.report.digest import Digest, grouped, stretch_rows
from corpustools.report.highlight import changes, shown
from corpustools.report.odd_characters import odd_characters
from corpustools.report.templating import TEMPLATES, environment
from corpustools.report.wording import reasons_of
from corpustools.stages.stage import Group

_MOST_ABBREVIATIONS = 18
_MOST_GENDERED = 6


def render_report(summary: Summary, digest: Digest) -> str:
    """The report's HTML."""
    script = asset("vendor/chart.umd.min.js") + asset("report.js")
    template = environment(html=True).get_template("report.html")
    return template.render(
        summary=summary,
        examples=digest.examples,
        stretch_rows=stretch_rows(summary["read"]),
        funnel=funnel(summary),
        charts=charts(summary, digest),
        sides={side: _about_side(summary, digest, side) for side in summary["tags"]},
        groups=list(Group),
        reasons=reasons_of(summary),
        shown=shown,
        changes=changes,
        style=asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def asset(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text("utf-8"))


def _about_side(summary: Summary, digest: Digest, side: str) -> dict[str, Any]:
    def most_common(tally: str) -> list[tuple[Any, ...]]:
        entries = [(*key, count) for key, count in grouped(digest.tallies[tally])[side].items() if count]
        return sorted(entries, key=lambda entry: (-entry[-1], entry))

    characters = dict(most_common("characters"))
    homophones = defaultdict(list)
    for letter, folded in sorted(summary["homophones"].get(side, {}).items()):
        homophones[folded.replace(" ", "␣")].append((letter, characters.get(letter, 0)))
    gendered = defaultdict(list)
    for gender, word, count in most_common("gendered"):
        gendered[gender].append((word, count))
    return {
        "tag": summary["tags"][side],
        "lengths": [length_quantile(digest, side, fraction) for fraction in (0.05, 0.5, 0.95)],
        "odd": odd_characters(characters),
        "homophones": [(folded, characters.get(folded, 0), letters) for folded, letters in sorted(homophones.items())],
        "abbreviations": most_common("abbreviations")[:_MOST_ABBREVIATIONS],
        "gendered": {gender: words[:_MOST_GENDERED] for gender, words in gendered.items()},
    }
