"""The engine: it checks and samples the cases of a plan, and emits records. Start at `engine.measure`."""
