"""Game records: SGF and archives in, HDF5 datasets out and in."""
