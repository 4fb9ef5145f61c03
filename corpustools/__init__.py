"""Turn noisy parallel text into clean, published translation datasets."""

__version__ = "0.1.0"
