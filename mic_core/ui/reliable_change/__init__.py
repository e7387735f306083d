"""The widgets of Assess reliable change."""
