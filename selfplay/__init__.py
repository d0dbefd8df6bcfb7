"""The self-play stages: value positions and search games."""
