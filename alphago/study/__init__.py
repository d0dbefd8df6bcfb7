"""Measurements and reviews: evaluate, analyze and bench."""
