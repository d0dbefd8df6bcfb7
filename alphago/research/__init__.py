"""The public functions for research. docs/research.md is their manual."""
