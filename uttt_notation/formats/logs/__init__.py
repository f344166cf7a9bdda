"""What other programs leave behind while they play."""
