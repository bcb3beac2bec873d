"""The rule base, and the one matcher that applies it."""
