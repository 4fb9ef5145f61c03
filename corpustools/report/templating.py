"""The templates of report and card."""

import re
from pathlib import Path
from urllib.parse import quote

import jinja2

from corpustools.report import findings, habits, versions, wording

TEMPLATES = Path(__file__).with_name("templates")


def environment(*, html: bool) -> jinja2.Environment:
    """HTML escapes every value by itself. Markdown has the filters `text`, `link`, `fenced` and `cited`."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=html,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_compiled_templates(),
    )
    templates.globals.update(
        findings=findings,
        habit_lines=habits.habit_lines,
        describe_changes=versions.describe_changes,
        version_notes=versions.version_notes,
        reasons_of=wording.reasons_of,
        share=wording.share,
        counted=wording.counted,
    )
    templates.filters.update(
        n="{:,}".format,
        language=wording.language_name,
        repair=wording.explain_repair,
        text=_markdown_text,
        fenced=_fenced,
        cited=lambda citation: _fenced(citation, "bibtex" if citation.startswith("@") else "text"),
        link=_link,
    )
    return templates


def _compiled_templates() -> jinja2.BytecodeCache | None:
    """Compiling would take a tenth of a small run. Jinja keeps the result in a temporary folder of the user's own."""
    try:
        return jinja2.FileSystemBytecodeCache()
    except (RuntimeError, OSError):
        return None


def _markdown_text(text: object) -> str:
    """One line that Markdown shows as it is. Underscores inside a word mean nothing, and stay bare."""
    line = re.sub(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+", " ", str(text))
    line = re.sub(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line)
    return line.replace("&", "&amp;").replace("<", "&lt;")


def _link(text: str, url: str | None) -> str:
    """Nothing in the address can end the link or the table's cell."""
    return f"[{_markdown_text(text)}]({quote(url, safe=':/?#@&=+,;%~')})" if url else _markdown_text(text)


def _fenced(text: str, language: str) -> str:
    """A code block that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip()}\n{fence}"
