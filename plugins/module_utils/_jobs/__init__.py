"""Detached jobs: their folder, their supervisor, and the workers that it watches."""
