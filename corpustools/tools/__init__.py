"""The commands that stand beside the pipeline."""
