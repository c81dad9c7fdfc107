"""Turning chosen facts into candidate summaries."""
