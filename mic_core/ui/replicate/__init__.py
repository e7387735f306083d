"""The widgets of Replicate the papers."""
