"""Train, validation and test splits that share no sentence."""
