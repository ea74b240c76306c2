"""What gpufleet knows, as YAML beside a typed loader for each file."""
