"""Conditions on each record, in SQL that DuckDB runs, or as functions."""
