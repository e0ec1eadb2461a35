"""A league's nights: their settings, their entries, playing them, and what the public sees of them."""
