"""The dataset card."""

import polars as pl
import yaml

from corpustools.outputs.summary import CONFIGS, Summary
from corpustools.settings import Settings


def check_card_settings(settings: Settings, previous: str | None = None) -> None:
    """Refuse, before any work, what would stop the card from being written."""


def render_card(summary: Summary, data_schema: pl.Schema, previous: str | None) -> str:
    """README.md."""
    splits = [split for split, rows in summary["splits"].items() if rows]
    configs = [
        {"config_name": name, "data_files": [{"split": s, "path": f"data/{name}/{s}-*.parquet"} for s in splits]}
        for name in CONFIGS
    ]
    return f"---\n{yaml.safe_dump({'configs': configs})}---\n"
