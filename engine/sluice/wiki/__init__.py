"""The OKF toolkit's commands, with what Sluice knows about savings added."""
