"""The table from ATen ops to JAX, in a file for each family. `op.py` says what an entry is."""
