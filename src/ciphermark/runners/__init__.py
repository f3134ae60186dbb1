"""Finding, building, starting and talking to runners. Their own code is in `sources/`."""
