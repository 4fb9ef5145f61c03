"""Finished work, kept so that a broken run resumes where it stopped."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from corpustools.core.files import replacing

Result = TypeVar("Result")


def remembered(path: Path, function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, computed only if `path` does not hold it. The path must tell all that it depends on."""
    if path.exists():
        return cast(Result, pickle.loads(path.read_bytes()))
    result = function(*arguments)
    with replacing(path) as scratch:
        scratch.write_bytes(pickle.dumps(result, pickle.HIGHEST_PROTOCOL))
    return result
