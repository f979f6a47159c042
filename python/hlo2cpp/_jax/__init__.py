"""Imports a JAX function or a `jax.export` artefact.

`lowering` flattens the function's pytrees, and `flat_function` has JAX export the result as
StableHLO. A PyTorch model ends there too, once `_aten` has translated it.
"""
