"""Timing whole processes, for the speed benchmarks."""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

CORPUSTOOLS = [sys.executable, "-m", "corpustools"]
EUROPARL = "real/europarl.fr-en.tsv.gz"
FR_EN = ["--src", "fr", "--tgt", "en"]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_mib: float


def measure(command: list, *, cwd: Path | None = None, kill_after: float | None = None) -> Cost:
    """Wall time, and the peak of resident memory summed over the process and its children."""
    with tempfile.TemporaryFile() as messages:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=messages)
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            elapsed = time.perf_counter() - start
            if kill_after and elapsed > kill_after:
                process.kill()
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [watched, *watched.children(recursive=True)]))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(min(0.05, 0.002 + elapsed / 50))
        seconds = time.perf_counter() - start
        if process.returncode and not kill_after:
            messages.seek(0)
            sys.exit(f"{command}: exit {process.returncode}\n{messages.read().decode()[-2000:]}")
    return Cost(seconds, peak / 2**20)


def median_of(runs: int, command: list, *, cwd: Path | None = None, fresh: Path | None = None) -> Cost:
    """The middle run. `fresh` is removed before each, so that none finds the work of another."""
    costs = []
    for _ in range(runs):
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        costs.append(measure(command, cwd=cwd))
    return sorted(costs)[runs // 2]


def time_clean(arguments: list, scratch: Path, runs: int = 1) -> Cost:
    return median_of(runs, [*CORPUSTOOLS, "clean", *arguments, "-o", scratch / "out"], fresh=scratch / "out")


def read_europarl(data: Path) -> pl.DataFrame:
    return pl.read_csv(data / EUROPARL, separator="\t", quote_char=None, has_header=False, infer_schema=False)


def write_tsv(rows: pl.DataFrame, file) -> None:
    rows.write_csv(file, separator="\t", quote_style="never", include_header=False)


def show(name: str, cost: Cost, remark: str = "") -> None:
    print(f"{name:48} {cost.seconds:8.2f} s {cost.peak_mib:7.0f} MiB  {remark}", flush=True)
