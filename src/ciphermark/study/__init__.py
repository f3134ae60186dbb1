"""What to measure, from a study file or from flags."""
