"""Datasets: HDF5 shards of games, their splits, and the positions that are drawn from them."""
