"""Two-factor ordinal models of the questionnaire's items, for the anchor's reliability and the latent MIC."""
