"""The ways to perform a load check: which workers to start, and how to read what they leave."""
