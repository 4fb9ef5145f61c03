"""Train the adequacy networks: python training/adequacy.py DATA CACHE

The examples are corpora of many sizes and languages: good translations with made-up faults, and the pairs that
ParaCrawl's judges labelled. Each corpus's own shares of faults are added to a network's output while it learns, so the
output itself becomes a likelihood ratio. Measuring the features takes about half an hour on two cores.
"""

import argparse
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from adequacy_corpora import HELD_OUT, JUDGED_FAULTS, Examples, examples_of, make_corpus, names
from adequacy_noise import GOOD
from safetensors.numpy import save_file
from torch import nn

from corpustools.core.checkpoints import remembered
from corpustools.models.adequacy.cosine_scale import SAMPLE, CosineScale
from corpustools.models.adequacy.evidence import Evidence, stored
from corpustools.models.adequacy.faults import Fault
from corpustools.models.adequacy.network import FARTHEST, WEIGHTS

CREDIT = (
    "Trained by training/adequacy.py on FLORES-200 (NLLB Team), NTREX-128 (Microsoft), Bayelemabaga (RobotsMali) and "
    "ParaCrawl's human evaluation v3 (Prompsit and Translated), each under CC BY-SA 4.0, and under the same licence."
)


class Recipe(NamedTuple):
    reads: list[str]  # the groups of features, with its own last
    units: tuple[int, int]  # of the hidden layers
    passes: int
    dropout: float
    # Noise on the features, in standard deviations, keeps a network from learning the made-up faults' own quirks.
    others_noise: float
    own_noise: float


RECIPES = {
    "lexical": Recipe(["lexical"], (96, 48), 24, 0.05, 0, 0.5),
    "word_vectors": Recipe(["lexical", "word_vectors"], (96, 48), 24, 0.05, 0.55, 0.25),
    "labse": Recipe(["lexical", "word_vectors", "labse"], (192, 64), 30, 0.2, 0.9, 0.1),
    "cosine": Recipe(["lexical", "cosine"], (96, 48), 20, 0.1, 0.7, 0.1),
}
BATCH, LEARNING_RATE, WEIGHT_DECAY = 512, 4e-3, 0.2
CRAWLS, EXPECTED_MISMATCHES = ("judged", "mixed"), 0.1
HELD_OUT_JUDGED = ("hu", "nl", "lt", "ro")
MINED_ODDS = (0.3, 0.4, 0.6, 0.8, 1, 2)  # the candidates for `MOST_MINED_ODDS`


class Network(nn.Module):
    def __init__(self, name: str, features: torch.Tensor, own_features: int) -> None:
        super().__init__()
        recipe, count = RECIPES[name], features.shape[1]
        self.name, self.centre, self.scale = name, features.mean(dim=0), features.std(dim=0) + 0.02
        self.noise = torch.tensor([recipe.others_noise] * (count - own_features) + [recipe.own_noise] * own_features)
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([count, *recipe.units, len(Fault)]))
        self.dropout = nn.Dropout(recipe.dropout)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        values = ((features - self.centre) / self.scale).clamp(-FARTHEST, FARTHEST)
        values = self.layers[0](values + self.noise * torch.randn_like(values) if self.training else values)
        for layer in self.layers[1:]:
            values = layer(self.dropout(values.relu()))
        return values

    def arrays(self) -> dict[str, np.ndarray]:
        found = {"centre": self.centre, "scale": self.scale}
        for number, layer in enumerate(self.layers):
            found |= {f"{number}.weight": layer.weight.T, f"{number}.bias": layer.bias}
        return {f"{self.name}.{part}": np.ascontiguousarray(it.detach().numpy()) for part, it in found.items()}


def label_shares(labels: np.ndarray) -> np.ndarray:
    """[example, each fault and then good]: what its label allows."""
    shares = np.zeros((len(labels), len(Fault) + 1), np.float32)
    shares[labels >= GOOD, labels[labels >= GOOD]] = 1
    for label, faults in JUDGED_FAULTS.items():
        shares[np.ix_(labels == label, list(faults))] = list(faults.values())
    return shares


def tensors(name: str, corpora: Sequence[Examples]) -> list[torch.Tensor]:
    """The features for one network, which classes each example may have, and the log of its corpus's shares."""
    parts = []
    for corpus in (it for it in corpora if name in it.features):
        count = len(corpus.features[name])
        features = torch.tensor(
            np.hstack([corpus.features[it][:count] for it in RECIPES[name].reads]), dtype=torch.float32
        )
        shares = label_shares(corpus.labels[:count])
        prior = np.log((shares.sum(axis=0) + 0.01) / count)
        if not corpus.name.startswith(CRAWLS):  # by being expected and absent, it is learned to belong to crawls
            prior[Fault.MINED_MISMATCH] = np.log(EXPECTED_MISMATCHES)
        parts.append([features, torch.tensor(shares > 0), torch.tensor(prior).expand(count, -1)])
    return [torch.cat(each) for each in zip(*parts, strict=True)]


def loss_of(network: Network, features: torch.Tensor, allowed: torch.Tensor, prior: torch.Tensor) -> torch.Tensor:
    """The cross-entropy of the allowed classes, plus that of good against faulty, which decides the verdict."""
    logs = (nn.functional.pad(network(features), (0, 1)) + prior).log_softmax(dim=1)
    verdict = torch.where(allowed[:, GOOD], logs[:, GOOD], logs[:, :GOOD].logsumexp(dim=1))
    return -(logs.masked_fill(~allowed, -1e9).logsumexp(dim=1) + verdict).mean() / 2


def train(name: str, corpora: Sequence[Examples]) -> Network:
    torch.manual_seed(0)
    examples, own = tensors(name, corpora), next(it.features[name] for it in corpora if name in it.features)
    network = Network(name, examples[0], own.shape[1])
    batches = [rows for _ in range(RECIPES[name].passes) for rows in torch.randperm(len(examples[0])).split(BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=len(batches))
    for rows in batches:
        optimizer.zero_grad()
        loss_of(network, *(part[rows] for part in examples)).backward()
        optimizer.step()
        schedule.step()
    return network.eval()


def add_cosines(corpus: Examples, chance: np.random.Generator) -> None:
    """Stand-ins for other encoders: LaBSE's cosines, blurred until some tell nothing."""
    if not corpus.cosines:
        return
    cosines, unrelated = corpus.cosines
    strength, spread = chance.choice([0, 0.3, 0.6, 1, 1, 1]), unrelated.std()

    def blurred(values: np.ndarray) -> np.ndarray:
        noise = chance.normal(0, spread * np.sqrt(1 - strength**2), len(values))
        return (unrelated.mean() + strength * (values - unrelated.mean()) + noise).clip(-1, 1)

    cosines, size = blurred(cosines), chance.choice([10, 50, SAMPLE, SAMPLE])
    corpus.features["cosine"] = CosineScale.of(cosines[:size], blurred(unrelated)[:size]).features(cosines[:, None])


def report(network: Network, examples: list[torch.Tensor]) -> str:
    """How the verdicts fall, given the corpora's true shares."""
    features, allowed, prior = examples
    is_kept = (nn.functional.pad(network(features), (0, 1)) + prior).softmax(dim=1)[:, GOOD] >= 0.5
    is_good, is_one = allowed[:, GOOD], allowed.sum(dim=1) == 1
    found = {fault.name.lower(): ~is_kept[is_one & allowed[:, fault]] for fault in Fault}
    mcc = np.corrcoef(is_kept, is_good)[0, 1]
    shares = " ".join(f"{name} {it.float().mean():.0%}" for name, it in found.items() if len(it))
    return f"MCC {mcc:.3f}, good kept {is_kept[is_good].float().mean():.1%}; found {shares}"


def report_mined_odds(network: Network, crawls: Sequence[Examples]) -> str:
    """The mean MCC under each limit on the odds of a mined mismatch, with the shares estimated as `clean` does."""
    found = []
    for crawl in crawls:
        log_ratios = network(tensors(network.name, [crawl])[0]).detach().numpy()
        evidence = Evidence(stored(log_ratios), np.zeros(len(log_ratios), np.int32))
        evidence.estimate_shares()
        found.append([np.corrcoef(evidence.verdicts(it)[0] >= 0.5, crawl.labels == GOOD)[0, 1] for it in MINED_ODDS])
    return ", ".join(f"{odds}: {mcc:.3f}" for odds, mcc in zip(MINED_ODDS, np.mean(found, axis=0), strict=True))


def train_all(corpora: list[Examples], held_out: Sequence[str]) -> dict[str, np.ndarray]:
    chance, networks = np.random.default_rng(0), {}
    for corpus in corpora:
        add_cosines(corpus, chance)
    unseen = [it for it in corpora if it.name.split("-")[1] in held_out]
    seen = [it for it in corpora if it.name.split("-")[1] not in held_out]
    for name in RECIPES:
        networks[name] = train(name, seen)
        for kind in ("flores", "judged"):
            if examples := tensors(name, [it for it in unseen if it.name.startswith(kind)]):
                print(f"{name}, held-out {kind}: {report(networks[name], examples)}", flush=True)
    if crawls := [it for it in unseen if it.name.startswith("judged")]:
        print("MCC by MOST_MINED_ODDS:", report_mined_odds(networks["labse"], crawls))
    return {part: array for network in networks.values() for part, array in network.arrays().items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with langid/, mined/ and real/bayelemabaga/")
    parser.add_argument("cache", type=Path, help="a folder for the features; empty it when they change")
    parser.add_argument("--trial", action="store_true", help="hold out four of ParaCrawl's languages, and save nothing")
    given = parser.parse_args()
    corpora = [
        remembered(given.cache / it, lambda name: examples_of(make_corpus(name, given.data)), it)
        for it in names(given.data)
    ]
    arrays = train_all(corpora, [*HELD_OUT, *HELD_OUT_JUDGED * given.trial])
    if not given.trial:
        save_file(arrays, WEIGHTS, {"credit": CREDIT})


if __name__ == "__main__":
    main()
