"""Simulated GPU servers, built at the operating system's boundary. docs/testing.md describes them."""
