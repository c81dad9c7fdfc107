from writers import quick_cache, writer  # noqa: F401
