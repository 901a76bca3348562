"""Runs the same problems through other programs and through Triptych."""
