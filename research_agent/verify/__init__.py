"""The checks on a claim, in order: quote, figures, support. And finding a quote again after its file has changed."""
