"""Checking candidates against the source, and ranking them with SummScore."""
