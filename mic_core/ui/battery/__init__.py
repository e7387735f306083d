"""The pages Assess reliable change and Battery base rates."""
