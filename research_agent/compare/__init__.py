"""Documents set against each other: agreement, conflicts, which one applies, and differences between editions."""
