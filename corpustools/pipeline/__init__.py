"""The order of the stages, from inputs to OUT."""
