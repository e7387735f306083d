"""The parts of Adjust a published MIC."""
