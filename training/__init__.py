"""Trains the answer judge. See docs/judge.md."""
