"""Imports a PyTorch model, with eager PyTorch as the judge of the result.

`model` finds what the source is made of, `rehearsal` runs it eagerly to learn its state and its
results, `capture` has torch.export trace it as a pure function, `lowering` has `_aten` translate
that graph, and `check` compares the translation with the rehearsal.

For sizes that are chosen at run time, `dimensions` reads what the user declares, `guards` what
torch.export then assumes, and `ranges` settles which sizes the module takes, through `trials`.
"""
