"""Other Open IE systems as extractors."""
