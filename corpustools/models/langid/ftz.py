"""A `Model` as a quantized fastText file, which fastText loads like any other.

Two tricks fit half a million n-grams in 10 MB. Many n-grams point to one row of weights. And one byte of a row
serves two labels, one of Latin script and one of another, as no n-gram speaks for both: its top bit says which.
"""

import struct
from pathlib import Path

import numpy as np

from corpustools.core.errors import InputError
from corpustools.models.langid.model import LEAST_WEIGHT, LONGEST_GRAM, NAT, Model
from corpustools.models.langid.words import BUCKETS

LABEL_PREFIX = "__label__"
_MAGIC = struct.pack("<i", 793712314)

_VERSION, _SOFTMAX, _SUPERVISED = 12, 3, 3
# magic, version; dim, ws, epoch, minCount, neg, wordNgrams, loss, model, bucket, minn, maxn, lrUpdateRate, t;
# entries, words, labels, tokens, n-grams
_HEADER = struct.Struct("<4si12id3i2q")
_ENTRY = struct.Struct("<xq?")  # after its text: count, is a label
_MATRIX = struct.Struct("<??2qi")  # is quantized, has norms, rows, columns, bytes
_SHARPNESS = 30  # fastText averages over n-grams where we add, so its logits are scaled back up


def is_whole_classifier(path: Path) -> bool:
    """Whether a file starts and ends as any fastText classifier does. fastText crashes on one that is cut short."""
    size = path.stat().st_size
    if size < _HEADER.size:
        return False
    with path.open("rb") as file:
        magic, _, dimension, *_, labels, _, _ = _HEADER.unpack(file.read(_HEADER.size))
        # It ends with the output matrix, the codebook of a quantized one, or the codebook of that one's norms.
        endings = {
            struct.pack("<2q", labels, dimension): 4 * labels * dimension,
            struct.pack("<i", dimension): 12 + 1024 * dimension,
            struct.pack("<4i", 1, 1, 1, 1): 1024,
        }
        for start, following in endings.items():
            file.seek(np.clip(size - following - len(start), 0, size))
            if file.read(len(start)) == start:
                return bool(magic == _MAGIC and labels)
    return False


def has_our_layout(path: Path) -> bool:
    """Whether `write_ftz` began the file. fastText itself could not train with so many buckets."""
    with path.open("rb") as file:
        header = file.read(_HEADER.size)
    return len(header) == _HEADER.size and BUCKETS in _HEADER.unpack(header)


def read_ftz(path: Path) -> Model:
    """A model that `write_ftz` wrote."""
    if not (has_our_layout(path) and is_whole_classifier(path)):
        raise InputError(f"{path} is cut short, or is not a model that corpustools built. Copy or build it again.")
    data = path.read_bytes()
    *_, entries, _, _, _, size = _HEADER.unpack_from(data)
    at, labels, counts = _HEADER.size, [], []
    for _ in range(entries):
        end = data.index(0, at)
        count, is_label = _ENTRY.unpack_from(data, end)
        if is_label:
            labels.append(data[at:end].decode().removeprefix(LABEL_PREFIX))
            counts.append(count)
        at = end + _ENTRY.size
    hashes, rows = np.frombuffer(data, "<i4", 2 * size, at).reshape(-1, 2).T.copy()
    _, _, height, _, length = _MATRIX.unpack_from(data, at + 8 * size)
    codes = np.frombuffer(data, np.int8, length, at + 8 * size + _MATRIX.size).reshape(height, -1)[1:]
    values = (codes & 0x7F) + LEAST_WEIGHT
    others = len(labels) - codes.shape[1]
    weights = np.hstack([values * (codes >= 0), values[:, :others] * (codes[:, :others] < 0)])
    return Model(tuple(labels), np.array(counts), hashes, rows, weights)


def write_ftz(model: Model, path: Path, latin: int) -> None:
    """Save a model whose first `latin` labels, half or more, share no n-gram with the rest."""
    labels, dimension = len(model.labels), 2 * latin
    padded = np.pad(model.weights.astype(np.int16), [(1, 0), (0, dimension - labels)])  # row 0: the end of a line
    first, second = padded[:, :latin], padded[:, latin:]
    codes = (np.where(abs(second) > abs(first), second + 0x80, first) - LEAST_WEIGHT).astype(np.uint8)
    codebook = np.kron(np.eye(2), (np.arange(0x80)[:, None] + LEAST_WEIGHT) / NAT)
    columns = np.r_[0:dimension:2, 1:dimension:2][:labels]

    arguments = (dimension, 5, 1, 1, 5, 1, _SOFTMAX, _SUPERVISED, BUCKETS, 1, LONGEST_GRAM, 100, 1e-4)
    parts = [
        _HEADER.pack(_MAGIC, _VERSION, *arguments, labels + 1, 1, labels, model.counts.sum(), len(model.hashes)),
        b"</s>" + _ENTRY.pack(1, False),
        *(
            f"{LABEL_PREFIX}{label}".encode() + _ENTRY.pack(count, True)
            for label, count in zip(model.labels, model.counts, strict=True)
        ),
        np.column_stack([model.hashes, model.rows]).astype("<i4").tobytes(),
        _MATRIX.pack(True, False, len(codes), dimension, codes.size) + codes.tobytes(),
        struct.pack("<4i", dimension, latin, 2, 2) + codebook.astype("<f4").tobytes() * latin,
        struct.pack("<?2q", False, labels, dimension)
        + (_SHARPNESS * np.eye(dimension, dtype="<f4")[columns]).tobytes(),
    ]
    path.write_bytes(b"".join(parts))
