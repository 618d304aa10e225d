"""What is known of a data set, its metrics, and the statistics message both ways."""
