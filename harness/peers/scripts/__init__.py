"""A script for each peer. Its `contests(setup)` yields what that peer can enter."""
