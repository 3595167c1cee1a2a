"""Parts of the scripts that fit the engine's numbers."""
