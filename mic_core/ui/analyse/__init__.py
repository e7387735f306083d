"""The widgets of Analyse a study."""
