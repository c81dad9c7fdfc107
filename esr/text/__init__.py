"""Work on plain text that every stage shares."""
