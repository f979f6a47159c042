"""Fourier transforms, whole and short-time."""

import math

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Ints, Op, Table, require, require_fixed
from hlo2cpp._aten.ops.shapes import windows
from hlo2cpp._aten.sizes import cut, smaller

# ATen divides by 1, the root of the size or the size, whichever way a transform goes. NumPy names
# these by the direction that divides by the size.
_FORWARD = "backward", "ortho", "forward"
_INVERSE = _FORWARD[::-1]


def _require_fixed_lengths(shape: Ints, dims: Ints) -> None:
    require_fixed([shape[dim] for dim in dims], "the length of a transform")


def complex_to_complex(op: Op, x: Array, dims: Ints, scaling: int, forward: bool) -> Array:
    _require_fixed_lengths(x.shape, dims)
    for first in range(0, len(dims), 3):  # HLO transforms up to three axes at once.
        some = dims[first : first + 3]
        if forward:
            x = jnp.fft.fftn(x, axes=some, norm=_FORWARD[scaling])
        else:
            x = jnp.fft.ifftn(x, axes=some, norm=_INVERSE[scaling])
    return x


def real_to_complex(op: Op, x: Array, dims: Ints, scaling: int, onesided: bool) -> Array:
    if not onesided:
        return complex_to_complex(op, x, dims, scaling, forward=True)
    _require_fixed_lengths(x.shape, dims)
    x = jnp.fft.rfftn(x, axes=dims[-3:], norm=_FORWARD[scaling])
    return complex_to_complex(op, x, dims[:-3], scaling, forward=True)


def complex_to_real(op: Op, x: Array, dims: Ints, scaling: int, last_size: int) -> Array:
    _require_fixed_lengths(op.shape, dims)
    x = complex_to_complex(op, x, dims[:-3], scaling, forward=False)
    return jnp.fft.irfftn(x, [op.shape[dim] for dim in dims[-3:]], dims[-3:], _INVERSE[scaling])


def _centred(window: Array | None, length: int | None, size: int, like: Array) -> Array:
    """A window that is shorter than a frame lies in its middle."""
    window = jnp.ones(length or size, like.real.dtype) if window is None else window
    spare = size - len(window)
    return jnp.pad(window, (spare // 2, spare - spare // 2))


def stft(
    op: Op,
    x: Array,
    size: int,
    hop: int | None,
    window_length: int | None,
    window: Array | None,
    normalized: bool,
    onesided: bool | None,
    return_complex: bool | None,
) -> Array:
    frames = windows(x, x.ndim - 1, size, hop or size // 4)
    frames *= _centred(window, window_length, size, x)
    onesided = not jnp.iscomplexobj(frames) if onesided is None else onesided
    spectra = real_to_complex(op, frames, [-1], int(normalized), onesided).swapaxes(-1, -2)
    return spectra if op.dtype.kind == "c" else jnp.stack([spectra.real, spectra.imag], -1)


def _overlap_add(frames: Array, hop: int) -> Array:
    """Cuts the frames into pieces of one hop. The n-th pieces of all frames do not overlap."""
    *batch, _, size = frames.shape
    count, unpadded = math.ceil(size / hop), [(0, 0)] * len(batch)
    pieces = jnp.split(jnp.pad(frames, [*unpadded, (0, 0), (0, count * hop - size)]), count, -1)
    shifted = (jnp.pad(p, [*unpadded, (n, count - 1 - n), (0, 0)]) for n, p in enumerate(pieces))
    return sum(shifted, jnp.zeros((), frames.dtype)).reshape(*batch, -1)


def inverse_stft(
    op: Op,
    spectra: Array,
    size: int,
    hop: int | None,
    window_length: int | None,
    window: Array | None,
    center: bool,
    normalized: bool,
    onesided: bool | None,
    length: int | None,
    return_complex: bool,
) -> Array:
    require(jnp.iscomplexobj(spectra), "a spectrum of real pairs")
    hop, window = hop or size // 4, _centred(window, window_length, size, spectra)
    inverse = jnp.fft.ifft if return_complex else jnp.fft.irfft
    frames = inverse(spectra.swapaxes(-1, -2), size, norm="ortho" if normalized else "backward")
    envelope = _overlap_add(jnp.broadcast_to(window * window, frames.shape[-2:]), hop)
    signal = _overlap_add(frames * window, hop) / envelope
    start, end = size // 2 if center else 0, size + hop * (frames.shape[-2] - 1)
    signal = cut(signal, signal.ndim - 1, start, smaller(start + op.shape[-1], end))
    missing = [(0, 0, 0)] * (signal.ndim - 1) + [(0, op.shape[-1] - signal.shape[-1], 0)]
    return lax.pad(signal, np.zeros((), signal.dtype), missing)


OPS: Table = {
    "_fft_c2c": complex_to_complex,
    "_fft_r2c": real_to_complex,
    "_fft_c2r": complex_to_real,
    "stft.default": stft,
    "istft": inverse_stft,
}
