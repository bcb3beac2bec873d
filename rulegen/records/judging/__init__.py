"""Deciding how records are to be read. Each decision goes into the recipe and is noted with its reason."""
