"""Every fault and every look-alike, run through the simulator and the real probes."""
