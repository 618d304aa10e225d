"""Logical types: detecting them, and reading values by them."""
