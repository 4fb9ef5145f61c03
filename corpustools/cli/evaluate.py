"""`corpustools evaluate`."""

import dataclasses
import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from corpustools.cli.console import plain
from corpustools.cli.options import with_settings

if TYPE_CHECKING:
    from corpustools.tools.evaluate import Result


@with_settings("rules", "encoding", "skip")
def evaluate(
    hypotheses: Annotated[list[str], Argument(metavar="HYP...", help="Systems' output. The first is the baseline.")],
    reference: Annotated[str, Argument(metavar="REF", help="The reference, a segment a line.")],
    options: dict[str, Any],
    lang: Annotated[str, Option("--lang", metavar="LANG", help="The language of these files.")],
    ref: Annotated[list[str] | None, Option(metavar="FILE", help="A further reference.")] = None,
    tokenizer: Annotated[str | None, Option(metavar="NAME", help="One of sacrebleu's. Default: by language.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """BLEU and chrF++ on raw and normalized text, with confidence intervals and a paired test."""
    from corpustools.tools import evaluate as evaluation

    results = evaluation.evaluate(hypotheses, [reference, *(ref or [])], lang, tokenizer, **options)
    print(
        json.dumps([*map(dataclasses.asdict, results)], indent=2)
        if as_json
        else plain(_table(results, len(hypotheses)))
    )


def _table(results: list["Result"], systems: int) -> str:
    width = max(len(result.system) for result in results)
    blocks = []
    for start in range(0, len(results), systems):
        baseline = results[start]
        lines = [f"{baseline.metric}, {baseline.text} text ({baseline.signature})"]
        for result in results[start : start + systems]:
            test = f"  {result.score - baseline.score:+6.2f}  p = {result.p_value:.3f}" if result.p_value else ""
            lines.append(f"  {result.system:{width}}  {result.score:6.2f} ± {result.margin:5.2f}{test}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
