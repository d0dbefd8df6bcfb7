"""The configuration and the folder of a run."""
