"""The whole of `clean --adequacy labse` against stock sentence-transformers' encoding alone, on Europarl pairs."""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from timing import FR_EN, read_europarl, time_clean, write_tsv

from corpustools.core.ledger import scan_ledger
from corpustools.models.encoders import labse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds real/europarl.fr-en.tsv.gz")
    parser.add_argument("--pairs", type=int, default=1500)
    arguments = parser.parse_args()
    rows = read_europarl(arguments.data).head(arguments.pairs)
    labse.model_folder()  # fetching and converting happen once, and are not timed

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_tsv(rows, scratch / "pairs.tsv")
        ours = time_clean([scratch / "pairs.tsv", *FR_EN, "--adequacy", "labse"], scratch).seconds
        our_cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        ledger = scan_ledger(scratch / "out").select("source", "target", "labse").collect()

    # Both get the same repaired text, and neither the pairs that the checks rejected.
    embedded = ledger.drop_nulls("labse")
    model = SentenceTransformer(labse.NAME, device="cpu")
    start, cpu_start = time.perf_counter(), time.process_time()
    source, target = (model.encode(embedded[side].to_list()) for side in ("source", "target"))
    stock, stock_cpu = time.perf_counter() - start, time.process_time() - cpu_start

    errors = np.abs((source * target).sum(axis=1) - embedded["labse"].to_numpy())
    print(f"pairs embedded         {embedded.height} of {rows.height}")
    print(f"sentence-transformers  {stock:6.1f} s  ({stock_cpu:.1f} CPU s)")
    print(f"corpustools clean      {ours:6.1f} s  ({our_cpu:.1f} CPU s)")
    print(f"times as fast          {stock / ours:6.1f}    ({stock_cpu / our_cpu:.1f} by CPU)")
    print(f"cosine error           mean {errors.mean():.4f}, largest {errors.max():.4f}")


if __name__ == "__main__":
    main()
