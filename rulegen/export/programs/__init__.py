"""Exports that diagnose by themselves."""
