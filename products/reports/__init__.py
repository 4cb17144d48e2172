"""Reports: one frozen snapshot, laid out once, and written in four formats."""
