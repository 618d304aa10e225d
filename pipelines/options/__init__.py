"""What a user asks for: flags, config files, and the paths that they name."""
