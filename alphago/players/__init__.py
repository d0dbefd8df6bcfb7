"""Everything that can choose a move, and the spec that names one."""
