"""Parsers, fact extractors, pronoun resolution and merging."""
