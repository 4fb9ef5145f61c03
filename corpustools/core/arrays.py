"""Names for the kinds of NumPy array that signatures mention most."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
