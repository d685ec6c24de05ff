"""What went wrong, and why."""
