"""What Simulate a study and Replicate the papers show."""
