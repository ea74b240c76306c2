"""What a host has installed, and whether it starts."""
