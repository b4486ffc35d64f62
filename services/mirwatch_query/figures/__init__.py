"""Figures as self-contained SVG, with links inside them: `network`, `scatter` and `years`."""
