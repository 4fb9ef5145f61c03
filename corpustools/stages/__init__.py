"""The steps that a corpus goes through. `stage` has their interface, and `pipeline` lists them."""
