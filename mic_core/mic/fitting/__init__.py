"""What a method is, and how the methods are run on a study, on its resamples and on simulated samples."""
