"""Forced alignment: finding when each word of a reference was spoken."""
