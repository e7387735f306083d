"""The pages Simulate a study and Replicate the papers."""
