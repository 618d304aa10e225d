"""Showing people, and other programs, what came of a command."""
