"""The training stages: one file for each, and the loop that they share."""
