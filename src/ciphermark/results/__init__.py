"""The result file: its records, and how they are written and read."""
