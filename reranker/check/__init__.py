"""The faithfulness check."""
