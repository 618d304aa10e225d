"""What the transforms are built from."""
