"""What each lesson on the networks draws, and what it says of its results."""
