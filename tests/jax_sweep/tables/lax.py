"""jax.lax, but for its linear algebra."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, each, excused

lax = Name("jax.lax")

ELEMENTWISE = [
    *each(lax, "abs neg sign ceil floor round is_finite square reciprocal", d.EDGES),
    *each(lax, "exp exp2 expm1 exp2m1 log log2 log1p log2p1 logistic sqrt rsqrt cbrt", d.EDGES),
    *each(lax, "sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh", d.EDGES),
    *each(lax, "sinpi cospi tanpi asinpi acospi atanpi one_minus_square", d.EDGES),
    *each(lax, "erf erfc erf_inv lgamma digamma bessel_i0e bessel_i1e", d.EDGES),
    *each(lax, "add sub mul div rem max min pow atan2 atan2pi nextafter", d.EDGES, d.OTHER_EDGES),
    *each(lax, "eq ne lt le gt ge complex", d.EDGES, d.OTHER_EDGES),
    *each(lax, "igamma igammac igamma_grad_a random_gamma_grad", d.POSITIVE, d.OTHER_POSITIVE),
    *each(lax, "div rem mulhi bitwise_and bitwise_or bitwise_xor", d.INTS, d.DIVISORS),
    *each(lax, "shift_left shift_right_arithmetic shift_right_logical", d.INTS[0], d.SHIFTS),
    *each(lax, "bitwise_not clz population_count", d.WORDS),
    *each(lax, "conj real imag", d.COMPLEX),
    *each(lax, "fma fmuladd", d.X, d.Y, d.POSITIVE),
    lax.mulhi(d.WORDS, d.WORDS[::-1]),
    lax.betainc(d.POSITIVE, d.OTHER_POSITIVE, d.FRACTIONS),
    lax.polygamma(d.f32(d.COUNTS), d.POSITIVE),
    lax.zeta(1 + d.POSITIVE, d.OTHER_POSITIVE),
    lax.integer_pow(d.EDGES, -3),
    lax.polynomial(d.X, list(d.VECTOR)),
    lax.clamp(d.Y, d.GAPS, d.POSITIVE),
    lax.select(d.MASK, d.X, d.Y),
    lax.select_n(d.COUNTS % 3, d.X, d.Y, d.GAPS),
    lax.convert_element_type(d.EDGES, jnp.bfloat16),
    lax.bitcast_convert_type(d.X, np.uint8),
    lax.reduce_precision(d.EDGES, 4, 3),
]

REDUCTIONS = [
    *each(lax, "reduce_sum reduce_prod reduce_max reduce_min", d.GAPS, (0,)),
    *each(lax, "reduce_and reduce_or reduce_xor", d.INTS, (0,)),
    *each(lax, "argmax argmin", d.X, 1, np.int32),
    *each(lax, "cumsum cumprod cummax cummin cumlogsumexp", d.X, axis=1, reverse=True),
    *each(lax, "top_k approx_max_k approx_min_k", d.CUBE, 3),
    lax.top_k(d.UNSORTED, 9),
    lax.sort((d.X, d.Y, d.INTS), num_keys=2),
    lax.sort_key_val(d.GAPS, d.INTS),
    lax.reduce(d.X, 0.0, jnp.hypot, (1,)),
    lax.reduce_window(d.X, -np.inf, jax.lax.max, (2, 3), (1, 2), "SAME"),
    lax.associative_scan(jnp.matmul, d.normal(7, 3, 3)),
]

GROUP_SIZES = d.s32([2, 0, 4])
PADDING = ((1, 2), (0, 1))
PRODUCTS = [
    lax.dot(d.TALL, d.WIDE),
    lax.dot_general(d.CUBE, d.X, (((2,), (1,)), ((0,), (0,)))),
    lax.batch_matmul(d.CUBE, d.CUBE.mT),
    lax.scaled_dot(
        d.normal(3, 64).astype(jnp.float8_e4m3fn),
        d.normal(64, 5).astype(jnp.float8_e4m3fn),
        lhs_scale=d.POSITIVE[:, :2].astype(jnp.float8_e8m0fnu),
        rhs_scale=d.POSITIVE[:2, :5].astype(jnp.float8_e8m0fnu),
    ),
    lax.ragged_dot(d.TALL, d.CUBE, GROUP_SIZES),
    lax.ragged_dot_general(
        d.TALL,
        d.CUBE,
        GROUP_SIZES,
        jax.lax.RaggedDotDimensionNumbers((((1,), (1,)), ((), ())), (0,), (0,)),
    ),
    lax.conv(d.IMAGES, d.FILTERS, (2, 1), "SAME"),
    lax.conv_general_dilated(
        d.IMAGES, d.normal(6, 1, 3, 2), (1, 2), PADDING, feature_group_count=3
    ),
    lax.conv_with_general_padding(d.IMAGES, d.FILTERS, (1, 1), PADDING, (2, 1), (1, 2)),
    lax.conv_general_dilated_patches(d.IMAGES, (3, 2), (2, 2), "VALID"),
    lax.conv_general_dilated_local(d.IMAGES, d.normal(5, 18, 3, 4), (2, 2), "VALID", (3, 2)),
    lax.conv_transpose(d.IMAGES, d.normal(3, 2, 9, 5), (2, 2), "SAME"),
    lax.fft(d.CUBE, "RFFT", (5, 7)),
]

ROWS = d.s32([[2], [0], [7], [2], [1]])  # One is repeated, and one is out of range.
SCATTER_ROWS = jax.lax.ScatterDimensionNumbers((1,), (0,), (0,))
MOVES = [
    *each(lax, "stop_gradient stage optimization_barrier unstack", d.X),
    *each(lax, "rev squeeze expand_dims", d.X[:, None], (1,)),
    *each(lax, "broadcast reshape tile", d.X, (7, 3)),
    *each(lax, "concatenate stack", [d.X, d.Y], 1),
    *each(lax, "slice_in_dim collapse", d.CUBE, 1, 3),
    lax.broadcast_in_dim(d.X, (3, 5, 7), (0, 2)),
    lax.broadcast_like(d.ROW, d.X),
    lax.broadcast_to_rank(d.ROW, 3),
    lax.transpose(d.CUBE, (2, 0, 1)),
    lax.pad(d.X, d.SCALAR, ((1, -1, 0), (-2, 3, 1))),
    lax.split(d.X, (2, 0, 5), axis=1),
    lax.slice(d.X, (1, 0), (3, 7), (1, 3)),
    lax.index_in_dim(d.X, -2, axis=1),
    lax.index_take(d.CUBE, (d.INDICES, d.INDICES[::-1]), (0, 2)),
    lax.block_slice(d.CUBE[:, :4], (1, 2, 7), (d.ONE, d.ONE, 0)),
    lax.block_update(d.CUBE[:, :4], d.X[None, :2], (d.ONE, d.ONE, 0)),
    lax.dynamic_slice(d.X, (d.ONE, d.s32(6)), (2, 3)),
    lax.dynamic_slice_in_dim(d.X, d.ONE, 3, axis=1),
    lax.dynamic_index_in_dim(d.X, d.s32(-1)),
    lax.dynamic_update_slice(d.WIDE, d.SQUARE[:2], (d.ONE, d.s32(6))),
    lax.dynamic_update_slice_in_dim(d.WIDE, d.X, d.ONE, 0),
    lax.dynamic_update_index_in_dim(d.WIDE, d.ROW, d.ONE, 0),
    lax.gather(d.X, ROWS, jax.lax.GatherDimensionNumbers((1,), (0,), (0,)), (1, 7), mode="fill"),
    *each(
        lax,
        "scatter_add scatter_sub scatter_mul scatter_min scatter_max",
        d.X,
        ROWS,
        d.WIDE,
        SCATTER_ROWS,
    ),
    lax.scatter(d.X, ROWS[:3], d.Y, SCATTER_ROWS),
    lax.scatter_apply(d.X, ROWS, jnp.cos, SCATTER_ROWS, update_shape=(5, 7)),
]

CREATION = [
    lax.iota(np.float32, 7),
    lax.broadcasted_iota(np.int32, (3, 5), 0),
    lax.full((3, 5), d.SCALAR),
    lax.full_like(d.X, d.SCALAR),
    lax.empty((3, 5), np.float32).then(lambda x: x.at[:].set(1)),
    lax.shape_as_value((3, 5)),
    lax.rng_bit_generator(d.WORDS[2:6], (3, 7)),
    # Its values are each back end's own.
    lax.rng_uniform(d.SCALAR, d.f32(1), (45,)).then(
        lambda x: (x.min() >= 0.75, x.max() < 1, x.std() > 0.03)
    ),
]


CONTROL = [
    lax.cond(d.MASK[0, 0], jnp.sin, jnp.cos, d.X),
    lax.switch(d.s32(5), [jnp.sin, jnp.cos, jnp.exp], d.X),
    lax.platform_dependent(d.X, cpu=jnp.sin, default=jnp.cos),
    lax.while_loop(lambda x: x.max() < 100, lambda x: 2 * x + 1, d.X),
    lax.fori_loop(d.ONE, 5, lambda i, x: x.at[i].add(x[i - 1]), d.ROW),
    lax.nd_loop((3, 5), lambda i, j, x: x.at[i, j].multiply(j), d.X),
    lax.scan(lambda carry, x: (carry + x, carry * x), d.ROW, d.Y, reverse=True),
    lax.map(jnp.cumsum, d.TALL, batch_size=3),
    lax.composite(d.X).by(lambda f, x: f(jnp.sin, "sweep.sine")(x)),
    lax.custom_linear_solve(jnp.cumsum, d.ROW, lambda _, b: jnp.diff(b, prepend=0)),
    lax.custom_root(
        lambda x: x**3 - 2, d.SCALAR, lambda f, x: x - f(x) / (3 * x * x), lambda g, y: y / g(1.0)
    ),
    lax.dce_sink(d.X).by(lambda f, x: (f(-x), x)),
    lax.dce_sink(d.X).by(lambda f, x: (f(-x, prevent_mlir_dce=True), x)),
]

MESH = Mesh(jax.devices("cpu")[:1], ("i",))


def on_one_device(function, x, *args, **kwargs):
    spec = PartitionSpec("i")
    return jax.shard_map(
        lambda shard: function(shard, *args, **kwargs), mesh=MESH, in_specs=spec, out_specs=spec
    )(x)


COLLECTIVES = [
    call.by(on_one_device)
    for call in [
        *each(lax, "psum pmean pmax pmin psum_scatter all_gather", d.CUBE[:1], "i"),
        lax.all_to_all(d.X, "i", 0, 1, tiled=True),
        lax.pswapaxes(d.X[:1], "i", 0),
        lax.ppermute(d.X, "i", [(0, 0)]),
        lax.pshuffle(d.X, "i", [0]),
    ]
]
SHARDING = [
    *(
        call.by(lambda f, x: on_one_device(lambda shard: shard + f("i"), x))
        for call in each(lax, "axis_index axis_size", d.X)
    ),
    lax.pcast(d.X).by(
        lambda f, x: on_one_device(lambda shard: shard + f(2.0, "i", to="varying"), x)
    ),
    lax.with_sharding_constraint(d.X, NamedSharding(MESH, PartitionSpec("i"))),
]

CALLS = ELEMENTWISE + REDUCTIONS + PRODUCTS + MOVES + CREATION + CONTROL + COLLECTIVES + SHARDING
NO_CALL = excused(
    lax,
    {
        "computes no array": """
        DotDimensionNumbers broadcast_shapes conv_dimension_numbers conv_general_permutations
        conv_general_shape_tuple conv_shape_tuple conv_transpose_shape_tuple dtype padtype_to_pads
        reduce_window_shape_tuple""",
        "makes only a token": "after_all create_token",
        "JAX cannot run it on a CPU": """
        dot_general_ext pbroadcast psum_scatter_start ragged_all_to_all""",
    },
)
