"""From the evidence of any set of ranks to the rank at fault."""
