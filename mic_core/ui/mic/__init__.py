"""The page Analyse a study."""
