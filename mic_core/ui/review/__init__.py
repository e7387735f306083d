"""The page Adjust a published MIC."""
