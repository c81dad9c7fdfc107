"""What the `train-` commands share."""
