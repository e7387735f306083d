"""The parts of Count responders."""
