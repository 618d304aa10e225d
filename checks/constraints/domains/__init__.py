"""What the values of a feature may be."""
