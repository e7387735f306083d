"""Opening a file, an example or saved choices."""
