"""The torch code. It runs in workers, under whichever interpreter has torch."""
