"""report.html."""

import html
import json

from corpustools.outputs.digest import Digest
from corpustools.outputs.summary import Summary


def render_report(summary: Summary, digest: Digest) -> str:
    """The report, as one page."""
    return f"<!doctype html><meta charset=utf-8><pre>{html.escape(json.dumps(summary, indent=1))}</pre>"
