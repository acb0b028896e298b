"""Read, build and merge notebooks, and catalog their exercises."""
