"""What the install_deps role should do on one host."""
