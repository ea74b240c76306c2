"""What takes many hosts, or two runs, to see."""
