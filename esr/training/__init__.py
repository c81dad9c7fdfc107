"""What the `train-` commands share."""


class WorkerDone(Exception):
    """Ends a process's part in a run of several. The main process alone saves and scores the model."""
