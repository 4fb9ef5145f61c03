"""The adequacy stage, which shows a corpus to the adequacy models."""
