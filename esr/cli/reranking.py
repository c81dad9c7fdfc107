"""`train-reranker` and `self-train`."""

from typer import Typer

app = Typer()
