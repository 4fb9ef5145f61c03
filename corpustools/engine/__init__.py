"""Running the stages, from inputs to OUT."""
