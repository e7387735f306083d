"""Using a threshold: who responded in each arm of a trial, and whose change was clinically significant."""
