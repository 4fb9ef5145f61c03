"""Small neural networks that turn a pair's features into evidence of each fault.

Their output is a log-likelihood ratio, of the fault to a good translation, so it does not assume any share of noise.
"""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors.numpy import load_file

from corpustools.core.arrays import Floats
from corpustools.core.jit import kernel

# Each reads its own features after those of "lexical", and "labse" also reads those of "word_vectors". "cosine" is for
# any other encoder.
NetworkName = Literal["lexical", "word_vectors", "labse", "cosine"]

WEIGHTS = Path(__file__).with_name("networks.safetensors")  # training/adequacy.py writes it
LAYERS = 3
FARTHEST = 5.0  # standard deviations. Features are clipped there, because a network extrapolates badly.


def run_network(name: NetworkName, features: Floats) -> Floats:
    """[pair, fault]."""
    weights = _weights()
    values = ((features - weights[f"{name}.centre"]) / weights[f"{name}.scale"]).clip(-FARTHEST, FARTHEST)
    for layer in range(LAYERS):
        inputs = np.maximum(values, 0) if layer else values.astype(np.float32)
        values = _linear(inputs, weights[f"{name}.{layer}.weight"], weights[f"{name}.{layer}.bias"])
    return np.asarray(values)


@cache
def _weights() -> dict[str, Floats]:
    return dict(load_file(WEIGHTS))


@kernel
def _linear(inputs: Floats, weight: Floats, bias: Floats) -> Floats:
    """Not a library's matrix product, whose rounding would depend on how many rows come together."""
    outputs = np.empty((len(inputs), len(bias)), np.float32)
    for row in range(len(inputs)):
        own = outputs[row]
        own[:] = bias
        for at, value in enumerate(inputs[row]):
            if value:
                for unit in range(len(own)):
                    own[unit] += value * weight[at, unit]
    return outputs
