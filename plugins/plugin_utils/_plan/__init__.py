"""From the operator's variables, profile and tags to each host's checks and settings."""
