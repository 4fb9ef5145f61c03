import subprocess
import sys

import pytest

from corpustools.review.dispatcher import Dispatcher

# Model-written.
TWI = [
    ("The children are going to school.", "Mmofra no rekɔ sukuu."),
    ("My mother sells fish at the market.", "Me maame tɔn nam wɔ dwam."),
    ("We will come tomorrow morning.", "Yɛbɛba ɔkyena anɔpa."),
    ("The water is very cold today.", "Nsuo no yɛ nwunu paa ɛnnɛ."),
    ("Please give me some food.", "Mepa wo kyɛw, ma me aduane bi."),
    ("The farmer has gone to his farm.", "Okuafoɔ no kɔ n'afuom."),
]


@pytest.fixture
def twi_pairs():
    return list(TWI)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def dispatcher_for(out, ledger_of):
    """Clean some pairs into `out`, and open it for review."""

    def open_dispatcher(pairs, overlap=0, **options):
        ledger_of(pairs, out, **options)
        return Dispatcher(out, overlap)

    return open_dispatcher


@pytest.fixture
def serve():
    """Start the real command on loopback. Gives the process and its links."""
    started = []

    def start(*arguments, port=0):
        command = [sys.executable, "-m", "corpustools", "review", *map(str, arguments), "--port", str(port)]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        started.append(process)
        links = [process.stdout.readline().strip().split("\t")[-1] for _ in range(arguments.count("--invite") or 1)]
        assert all(links), "the server did not start"
        return process, links

    yield start
    for process in started:
        process.kill()
        process.communicate()
