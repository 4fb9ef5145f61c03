"""Habits that Typer lacks: flags that take several files, grouped help, and a quiet end at a closed pipe."""

import os
import sys
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

from typer.core import TyperCommand


class Command(TyperCommand):
    def invoke(self, ctx: Any) -> None:
        """A reader that closes the pipe has all it wants. Typer would exit with 1, which is `--fail-on`'s code."""
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except OSError as error:
            # Python flushes stdout again at exit, where a second failure would print a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                raise

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # After `--exclude tests/*`, the second file must not be taken for an input, or it would be published.
        flags = {name for each in self.params if each.metavar == "FILE..." for name in each.opts}
        spread = _repeat_flags(args, flags)
        if spread != args and (missing := self._count_missing(ctx, spread)):
            # In `--test gold.tsv corpus.tsv`, with no other input, the last file can only be the input.
            is_clear = len(spread) - len(args) == missing
            spread = args if is_clear else _repeat_flags(args, flags, stdin_is_input=True)
        return super().parse_args(ctx, spread)

    def _count_missing(self, ctx: Any, args: list[str]) -> int:
        given, _, _ = self.make_parser(ctx).parse_args(list(args))
        if ctx.info_name in ("clean", "audit") and (config := given.get("config")):
            from corpustools.config import SOURCES, read_toml

            if SOURCES in read_toml(Path(config)):
                return 0
        return sum(each.param_type_name == "argument" and not given[each.name or ""] for each in self.params)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """List the flags by group. Typer does so only through Rich, which is slow to import."""
        groups = defaultdict(list)
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                groups[getattr(parameter, "rich_help_panel", None) or "Arguments and options"].append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records)


def _repeat_flags(args: list[str], flags: Collection[str], stdin_is_input: bool = False) -> list[str]:
    """`--exclude a b` and `--exclude=a b`, with `--exclude` before each later file. After `--` come only inputs."""
    spread: list[str] = []
    flag = ""
    for at, word in enumerate(args):
        if flag in flags and spread[-1] == flag:  # its first file, whatever the name
            pass
        elif word == "--":
            return spread + args[at:]
        elif word.startswith("-") and (word != "-" or stdin_is_input):
            flag = word.partition("=")[0]
        elif flag in flags:
            spread.append(flag)
        spread.append(word)
    return spread
