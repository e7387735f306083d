"""The widgets of Battery base rates."""
