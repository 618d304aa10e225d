"""A job over files, as plain functions with a shuffle between them. Any runner can run those."""
