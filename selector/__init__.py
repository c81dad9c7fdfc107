"""Scoring facts, and choosing among them under a word budget."""
