"""Presents a PyTorch module as a JAX function of its weights and inputs."""

from typing import Any

import torch
import torchax

from hlo2cpp._function import Call, argument_names


def describe(module: torch.nn.Module, args: tuple[Any, ...]) -> Call:
    if module.training:
        raise ValueError("the PyTorch module is in training mode: call its eval() first")
    environment = torchax.default_env()

    def function(weights: dict[str, Any], *inputs: Any) -> Any:
        tensors = environment.j2t_iso((weights, inputs))
        # On that device, the tensors that `forward` creates are traced too.
        with environment, torch.device("jax"), torch.no_grad():
            return environment.t2j_iso(torch.func.functional_call(module, *tensors))

    weights = dict(module.named_parameters()) | dict(module.named_buffers())
    for prefix, part in module.named_modules():  # Tensors that were never registered.
        for name, value in vars(part).items():
            if isinstance(value, torch.Tensor):
                weights[f"{prefix}.{name}".lstrip(".")] = value
    names = argument_names(module.forward, len(args))
    return Call(type(module).__name__, function, args, names, state={"weights": weights})
