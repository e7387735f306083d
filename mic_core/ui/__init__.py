"""Shared widgets and the launcher. No other part of the package imports Streamlit."""
