"""jax.numpy, but for its linear algebra."""

import jax
import numpy as np

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, each, excused

jnp = Name("jax.numpy")

ELEMENTWISE = [
    *each(jnp, "abs absolute fabs negative positive sign signbit square reciprocal", d.EDGES),
    *each(jnp, "ceil floor trunc rint round around modf frexp spacing nan_to_num", d.EDGES),
    *each(jnp, "exp exp2 expm1 log log2 log10 log1p sqrt cbrt i0", d.EDGES),
    *each(jnp, "sin cos tan sinh cosh tanh deg2rad rad2deg degrees radians", d.EDGES),
    *each(jnp, "asin acos atan asinh acosh atanh", d.EDGES),
    *each(jnp, "arcsin arccos arctan arcsinh arccosh arctanh sinc", d.X),
    *each(jnp, "isfinite isinf isnan isneginf isposinf logical_not", d.EDGES),
    *each(jnp, "add subtract multiply divide true_divide", d.EDGES, d.OTHER_EDGES),
    *each(jnp, "maximum minimum fmax fmin copysign heaviside nextafter", d.EDGES, d.OTHER_EDGES),
    *each(jnp, "atan2 arctan2 hypot logaddexp logaddexp2 pow power", d.EDGES, d.OTHER_EDGES),
    *each(jnp, "equal not_equal less less_equal greater greater_equal", d.EDGES, d.OTHER_EDGES),
    *each(jnp, "isclose allclose array_equal array_equiv", d.X, d.Y),
    *each(jnp, "float_power floor_divide divmod mod remainder fmod", d.X, d.Y),
    *each(jnp, "floor_divide divmod remainder fmod gcd lcm", d.INTS, d.DIVISORS),
    *each(jnp, "bitwise_and bitwise_or bitwise_xor", d.INTS, d.DIVISORS),
    *each(jnp, "bitwise_count bitwise_invert bitwise_not invert", d.INTS),
    *each(jnp, "left_shift right_shift bitwise_left_shift bitwise_right_shift", d.INTS, d.SHIFTS),
    *each(jnp, "logical_and logical_or logical_xor", d.MASK, d.OTHER_MASK),
    *each(jnp, "abs angle conj conjugate real imag iscomplex isreal sign exp sqrt", d.COMPLEX),
    jnp.power(d.INTS, d.COUNTS),
    jnp.ldexp(d.X, d.INTS),
    jnp.round(d.POSITIVE, 2),
    jnp.clip(d.GAPS, -1, d.POSITIVE),
    jnp.where(d.MASK, d.X, d.OTHER_ROW),
    jnp.select([d.MASK, d.OTHER_MASK], [d.X, d.Y], -1),
    jnp.piecewise(d.X, [d.X < 0, d.X > 2], [jax.numpy.negative, jax.numpy.square, 7]),
    jnp.astype(d.EDGES, np.int8),
]

REDUCTIONS = [
    *each(jnp, "sum prod mean std var max min amax amin minmax ptp argmax argmin", d.X, axis=1),
    *each(jnp, "all any count_nonzero", d.X, axis=0),
    *each(jnp, "max min argmax argmin median", d.GAPS, axis=1),
    *each(jnp, "nansum nanprod nanmean nanstd nanvar nanmedian", d.GAPS, axis=1),
    *each(jnp, "nanmax nanmin nanargmax nanargmin nancumsum nancumprod", d.GAPS, axis=1),
    *each(jnp, "cumsum cumprod cumulative_sum cumulative_prod", d.X, axis=1),
    *each(jnp, "quantile percentile", d.X, d.PROBABILITIES, axis=1),
    *each(jnp, "nanquantile nanpercentile", d.GAPS, d.PROBABILITIES, axis=1),
    *each(jnp, "cov corrcoef diff ediff1d gradient trace trapezoid", d.X),
    jnp.unwrap(d.X, period=3),
    jnp.average(d.X, axis=0, weights=d.POSITIVE),
    jnp.bincount(d.COUNTS.ravel(), d.X.ravel(), length=6),
    *each(jnp, "histogram histogram_bin_edges", d.X, bins=4, range=(-2, 6)),
    jnp.histogram2d(d.ROW, d.OTHER_ROW, bins=[d.KNOTS, d.KNOTS]),
    jnp.histogramdd(d.X.T, bins=[d.KNOTS] * 3),
]

ORDER = [
    *each(jnp, "sort argsort", d.UNSORTED),
    *each(jnp, "sort argsort", d.X, axis=0, descending=True),
    jnp.sort_complex(d.COMPLEX),
    jnp.lexsort(d.GAPS[::-1].round()),
    *each(jnp, "partition argpartition", d.X, 3),
    jnp.searchsorted(d.SORTED, d.UNSORTED),
    jnp.searchsorted(d.SORTED, d.GAPS, side="right", method="sort"),
    jnp.top_k(d.X, 3, mode="smallest"),
    jnp.digitize(d.GAPS, d.SORTED[:-2]),
    jnp.interp(d.X, d.KNOTS, d.OTHER_ROW),
    jnp.unique(d.UNSORTED, size=9, return_index=True),
    *each(jnp, "unique_all unique_counts unique_inverse unique_values", d.GAPS, size=15),
    *each(jnp, "intersect1d union1d setdiff1d setxor1d", d.INTS, d.DIVISORS, size=9),
    jnp.isin(d.X, d.Y),
    *each(jnp, "nonzero flatnonzero argwhere", d.X, size=19),
]

PRODUCTS = [
    *each(jnp, "dot matmul", d.TALL, d.WIDE),
    *each(jnp, "inner outer vdot vecdot kron", d.X, d.Y),
    jnp.matvec(d.TALL, d.VECTOR),
    jnp.vecmat(d.VECTOR, d.WIDE),
    jnp.tensordot(d.CUBE, d.WIDE),
    jnp.einsum("bij,jk,bj->ki", d.CUBE, d.TALL, d.X),
    jnp.cross(d.X.T, d.Y.T),
    *each(jnp, "convolve correlate", d.SIGNAL, d.ROW, mode="same"),
    *each(jnp, "polyadd polysub polymul polydiv polyval", d.ROW, d.VECTOR),
    *each(jnp, "poly polyder polyint vander", d.ROW),
    jnp.polyfit(d.KNOTS, d.ROW, 2),
    jnp.roots(d.f32([1, -2, -5, 6]), strip_zeros=False).then(jax.numpy.sort_complex),
]

MOVES = [
    *each(jnp, "ravel transpose matrix_transpose flip fliplr flipud rot90 unstack", d.CUBE),
    *each(jnp, "array asarray copy atleast_1d atleast_2d atleast_3d diagflat", d.ROW),
    *each(jnp, "diag diagonal tril triu", d.WIDE, 1),
    *each(jnp, "concat concatenate stack hstack vstack dstack column_stack block", [d.X, d.Y]),
    *each(jnp, "append broadcast_arrays meshgrid ix_", d.ROW, d.OTHER_ROW),
    *each(jnp, "split array_split hsplit vsplit dsplit", d.CUBE, [1, 2]),
    *each(jnp, "swapaxes moveaxis rollaxis", d.CUBE, 2, 0),
    *each(jnp, "reshape resize tile", d.X, (7, 3)),
    jnp.permute_dims(d.CUBE, (1, 2, 0)),
    jnp.expand_dims(d.X, 1),
    jnp.squeeze(d.X[None]),
    jnp.broadcast_to(d.ROW, (3, 7)),
    jnp.roll(d.X, d.ONE, axis=1),
    jnp.repeat(d.VECTOR, d.INDICES, total_repeat_length=7),
    *(jnp.pad(d.X, (2, 1), mode) for mode in ("constant", "edge", "reflect", "wrap", "median")),
    jnp.delete(d.X, 2, axis=1),
    jnp.insert(d.ROW, d.INDICES, d.VECTOR),
    jnp.take(d.ROW, d.INTS),
    jnp.take_along_axis(d.X, d.COUNTS, axis=1),
    jnp.choose(d.COUNTS, [d.X, d.Y, d.POSITIVE], mode="wrap"),
    jnp.compress(d.MASK[0], d.X, axis=1, size=5),
    jnp.extract(d.MASK, d.Y, size=13),
    jnp.place(d.X, d.MASK, d.VECTOR, inplace=False),
    jnp.put(d.X, d.s32([4, -1, 30]), d.SIMPLEX, inplace=False),
    jnp.put_along_axis(d.X, d.COUNTS, 9, axis=1, inplace=False),
    jnp.fill_diagonal(d.WIDE, d.SCALAR, inplace=False),
    jnp.packbits(d.MASK),
    jnp.unpackbits(d.BYTES),
    jnp.ravel_multi_index((d.INDICES, d.INDICES), (2, 5), mode="clip"),
    jnp.unravel_index(d.INTS, (3, 5)),
]

CREATION = [
    *each(jnp, "zeros ones indices", (3, 5)),
    *each(jnp, "zeros_like ones_like", d.X),
    *each(jnp, "tril_indices_from triu_indices_from diag_indices_from", d.SQUARE),
    *each(jnp, "arange eye identity tri tril_indices triu_indices diag_indices", 7),
    *each(jnp, "bartlett blackman hamming hanning", 9),
    *each(jnp, "linspace logspace geomspace", d.SCALAR, 3, 7),
    jnp.empty((3, 5)).then(jax.numpy.zeros_like),
    jnp.empty_like(d.X).then(jax.numpy.zeros_like),
    jnp.full((3, 5), d.SCALAR),
    jnp.full_like(d.X, d.SCALAR),
    jnp.kaiser(9, d.SCALAR),
    jnp.mask_indices(5, jax.numpy.triu, size=15),
    jnp.frombuffer(b"\x01\x80\xff", np.int8),
    jnp.fromstring("1.5 -0 3", sep=" "),
    jnp.fromfunction(jax.numpy.subtract, (3, 5)),
]

HIGHER_ORDER = [
    jnp.apply_along_axis(jax.numpy.cumsum, 1, d.CUBE),
    jnp.apply_over_axes(jax.numpy.sum, d.CUBE, [0, 2]),
    jnp.vectorize(d.X, d.Y).by(lambda f, x, y: f(jax.numpy.dot, signature="(n),(n)->()")(x, y)),
    jnp.frompyfunc(d.X).by(lambda f, x: f(jax.numpy.hypot, 2, 1).accumulate(x)),
]

FFT = [
    *each(jnp.fft, "fft ifft fft2 ifft2 fftn ifftn irfft irfft2 irfftn hfft", d.COMPLEX),
    *each(jnp.fft, "rfft rfft2 rfftn ihfft fftshift ifftshift", d.CUBE),
    *each(jnp.fft, "fftfreq rfftfreq", 7, d.SCALAR),
]

CALLS = ELEMENTWISE + REDUCTIONS + ORDER + PRODUCTS + MOVES + CREATION + HIGHER_ORDER + FFT

NO_CALL = excused(
    jnp,
    {
        "computes no array": """
        array_repr array_str broadcast_shapes can_cast einsum_path get_printoptions iscomplexobj
        isdtype isrealobj isscalar issubdtype iterable ndim printoptions promote_types result_type
        set_printoptions shape size""",
        "reads or writes outside JAX": "from_dlpack load save savez",
        "JAX does not implement it": "fromfile fromiter",
        "its result's shape depends on values": "trim_zeros",
    },
)
