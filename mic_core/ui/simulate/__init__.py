"""The widgets of Simulate a study."""
