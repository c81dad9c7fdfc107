"""The evidence view, and the server behind the page."""
