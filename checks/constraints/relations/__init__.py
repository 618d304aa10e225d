"""What ties features to one another."""
