"""Scoring summaries against references, comparably."""
