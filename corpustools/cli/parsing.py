"""Two habits that Typer lacks: flags that take several files, and grouped help that appears at once."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand

# After `--exclude tests/*`, the second file must not be taken for an input, or it would be published.
_TAKE_FILES = ("--exclude", "--test", "--trusted")


class Parser(TyperCommand):
    """How each command reads its arguments and describes them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread = _repeat_flags(args)
        if spread != args:
            given, _, _ = self.make_parser(ctx).parse_args(list(spread))
            missing = [
                each for each in self.params if each.param_type_name == "argument" and not given[each.name or ""]
            ]
            # In `--test gold.tsv corpus.tsv`, with no other input, the last file can only be the input.
            if len(spread) - len(args) == len(missing):
                spread = args
        return super().parse_args(ctx, spread)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """List the flags by group. Typer does so only through Rich, which is slow to import."""
        groups = defaultdict(list)
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                groups[getattr(parameter, "rich_help_panel", None) or "Arguments and options"].append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records)


def _repeat_flags(args: list[str]) -> list[str]:
    """`--exclude a b` as `--exclude a --exclude b`."""
    spread: list[str] = []
    flag = ""
    for word in args:
        if word.startswith("-"):
            flag = word
        elif flag in _TAKE_FILES and spread[-1] != flag:
            spread.append(flag)
        spread.append(word)
    return spread
