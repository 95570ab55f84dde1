"""Questions about a whole table, answered from every row or not at all."""
