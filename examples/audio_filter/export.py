"""Writes low_pass.hlo: a fourth-order Butterworth filter for one block of stereo sound."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

FRAMES, CHANNELS, SECTIONS = 128, 2, 2
DAMPINGS = 2 * np.cos(np.pi * (2 * np.arange(SECTIONS) + 1) / (4 * SECTIONS))

Arrays = tuple[jax.Array, jax.Array]


def low_pass(state: jax.Array, block: jax.Array, cutoff: jax.Array) -> Arrays:
    """Returns the next state and the filtered block. `cutoff` is a fraction of the sample rate."""
    g = jnp.tan(jnp.pi * cutoff)

    def filter_frame(state: jax.Array, frame: jax.Array) -> Arrays:
        """Each section is a state-variable filter, whose cutoff can change as it plays."""
        sections = []
        for (first, second), damping in zip(state, DAMPINGS, strict=True):
            band = (first + g * (frame - second)) * (1 / (1 + g * (g + damping)))
            frame = second + g * band
            sections.append([2 * band - first, 2 * frame - second])
        return jnp.array(sections), frame

    return jax.lax.scan(filter_frame, state, block)


if __name__ == "__main__":
    # Donating an argument lets its result share its buffer.
    lowered = jax.jit(low_pass, donate_argnames=("state", "block")).lower(
        jnp.zeros((SECTIONS, 2, CHANNELS)), jnp.zeros((FRAMES, CHANNELS)), jnp.float32(0)
    )
    Path(__file__).with_name("low_pass.hlo").write_text(lowered.as_text("hlo").rstrip() + "\n")
