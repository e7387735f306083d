"""What the user chose, as data, and the file that saves it."""
