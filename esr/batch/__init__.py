"""Long runs: resuming them, and spreading them over Ray."""
