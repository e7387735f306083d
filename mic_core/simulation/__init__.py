"""Simulated patients with a known MIC: the model, its large-sample values, and experiments on it."""
