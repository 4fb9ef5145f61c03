"""Whether the two sides of a pair say the same thing."""
