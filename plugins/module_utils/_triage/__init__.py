"""What a distributed job has left behind or shows while it hangs. Nothing here writes a file or sends a signal."""
