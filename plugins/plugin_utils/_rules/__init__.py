"""One host's measurements in, findings out. Rules decide; the catalogue does the wording."""
