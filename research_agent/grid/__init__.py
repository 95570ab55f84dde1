"""Asks each of some questions of every document."""
