"""TFDV's form of paired skew, on the same join."""
