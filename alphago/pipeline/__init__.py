"""The order of the stages, the Zero loop, and the closing tournament."""
