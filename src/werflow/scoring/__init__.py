"""Aligning each session, and counting its errors, other measures and latency."""
