"""Raw records to cases, and new patients read the same way."""
