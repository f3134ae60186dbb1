"""From raw samples to figures, ratios, ranks and advice. It reads a result and nothing else."""
