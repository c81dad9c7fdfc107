"""The command line. Only this package exits or prints results."""
