"""Whole tables: typed columns, read-only SQL and themes."""
