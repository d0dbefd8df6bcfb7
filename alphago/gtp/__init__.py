"""The Go Text Protocol, as an engine speaks it."""
