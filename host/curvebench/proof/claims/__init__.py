"""What a claim file may say, and what must be shown for each kind of claim."""
