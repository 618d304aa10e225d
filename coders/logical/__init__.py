"""Logical types: telling them, and reading values by them."""
