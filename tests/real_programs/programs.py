"""Programs from other projects, each as a function and its arguments."""

import os
import subprocess
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

Case = tuple[Callable[..., Any], tuple[Any, ...]]


class Generated(NamedTuple):
    text: str
    tokens: list[int]
    tokens_per_second: float


def three_bodies() -> Case:
    """Diffrax's adaptive Tsit5, on one period of the figure-eight orbit."""
    # Equinox would otherwise raise its errors through callbacks into Python.
    os.environ["EQX_ON_ERROR"] = "nan"
    import diffrax

    def gravity(_time: Any, state: Any, masses: jax.Array) -> Any:
        position, velocity = state
        offset = position[None] - position[:, None]
        squared = jnp.sum(offset**2, axis=-1) + jnp.eye(3)
        return velocity, jnp.sum(offset * (masses / squared**1.5)[..., None], axis=1)

    def solve(position: jax.Array, velocity: jax.Array, masses: jax.Array) -> Any:
        solution = diffrax.diffeqsolve(
            diffrax.ODETerm(gravity),
            diffrax.Tsit5(),
            t0=0.0,
            t1=6.3259,
            dt0=None,
            y0=(position, velocity),
            args=masses,
            saveat=diffrax.SaveAt(ts=jnp.linspace(0, 6.3259, 32)),
            stepsize_controller=diffrax.PIDController(rtol=1e-8, atol=1e-8),
            throw=False,
        )
        return {"positions": solution.ys[0], "steps": solution.stats["num_steps"]}

    place, speed = np.array([0.97000436, -0.24308753]), np.array([0.46620368, 0.43236573])
    return solve, (np.outer([1, -1, 0], place), np.outer([1, 1, -2], speed), np.ones(3))


def humanoid() -> Case:
    """A step of MJX's humanoid, as it collapses on the floor."""
    import mujoco
    from mujoco import mjx

    model = mujoco.MjModel.from_xml_path(str(files(mjx) / "test_data/humanoid/humanoid.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, nstep=100)
    assert data.ncon > 0
    device_model, blank = mjx.put_model(model, impl="jax"), mjx.make_data(model, impl="jax")

    def step(qpos: jax.Array, qvel: jax.Array, warmstart: jax.Array, ctrl: jax.Array) -> Any:
        state = blank.replace(qpos=qpos, qvel=qvel, qacc_warmstart=warmstart, ctrl=ctrl)
        state = mjx.step(device_model, state)
        return {"qpos": state.qpos, "qvel": state.qvel, "contact_force": state.qfrc_constraint}

    arguments = data.qpos, data.qvel, data.qacc_warmstart, np.linspace(-0.3, 0.3, model.nu)
    return step, tuple(array.astype(np.float32) for array in arguments)


def _image() -> Any:
    """Smooth noise."""
    import torch

    patches = torch.randn(1, 3, 14, 14, generator=torch.Generator().manual_seed(0))
    return torch.nn.functional.interpolate(patches, size=224, mode="bilinear")


def _tokens(count: int) -> Any:
    import torch

    return torch.randint(1000, 20000, (1, count), generator=torch.Generator().manual_seed(0))


def _pretrained(kind: str, name: str) -> Any:
    import transformers

    return getattr(transformers, kind).from_pretrained(name)


def resnet() -> tuple[Any, tuple[Any, ...]]:
    import timm

    return timm.create_model("resnet18.a1_in1k", pretrained=True).eval(), (_image(),)


def vit() -> tuple[Any, tuple[Any, ...]]:
    return _pretrained("ViTForImageClassification", "google/vit-base-patch16-224"), (_image(),)


def minilm() -> tuple[Any, tuple[Any, ...]]:
    """A sentence whose last tokens are padding."""
    tokens = _tokens(32)
    mask = tokens.new_ones(tokens.shape)
    mask[:, 27:] = 0
    return _pretrained("AutoModel", "sentence-transformers/all-MiniLM-L6-v2"), (tokens, mask)


def distilgpt2() -> tuple[Any, tuple[Any, ...]]:
    return _pretrained("AutoModelForCausalLM", "distilbert/distilgpt2"), (_tokens(32),)


def t5_encoder() -> tuple[Any, tuple[Any, ...]]:
    return _pretrained("T5EncoderModel", "google-t5/t5-small"), (_tokens(32),)


def whisper_encoder() -> tuple[Any, tuple[Any, ...]]:
    """Half a minute of noise, as a spectrogram."""
    import torch

    spectrogram = torch.rand(1, 80, 3000, generator=torch.Generator().manual_seed(0)) - 0.5
    return _pretrained("WhisperModel", "openai/whisper-tiny").get_encoder(), (spectrogram,)


def generate_in_cpp(folder: Path, prompt: str, count: int, threads: int) -> Generated:
    """Runs the program of examples/gpt2, which was built in `folder`."""
    command = [str(folder / "generate"), str(folder), prompt, str(count), str(threads)]
    done = subprocess.run(command, capture_output=True, check=True)
    report = dict(line.split(": ") for line in done.stderr.decode().splitlines())
    tokens = list(map(int, report["tokens"].split()))
    return Generated(done.stdout.decode(errors="replace"), tokens, float(report["tokens a second"]))
