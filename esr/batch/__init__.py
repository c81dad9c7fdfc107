"""Many records: their inputs, a journal to resume from, and Ray."""
