"""A pool of processes, local or on Ray. It knows nothing of Go."""
