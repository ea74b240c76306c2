"""One report model, and every format made from it."""
