"""The machine: its facts, its health, and the only code that is particular to an operating system."""
