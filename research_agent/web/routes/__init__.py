"""The page's routes. None takes a path on the disk: documents are named by the index, and reports by their runs."""
