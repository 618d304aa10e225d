"""The transforms that read and write files."""
