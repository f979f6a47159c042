"""jax.nn and its initializers."""

import jax

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, each

nn = Name("jax.nn")

FUNCTIONS = [
    *each(nn, "celu elu selu gelu relu relu6 leaky_relu silu swish mish identity tanh", d.EDGES),
    *each(nn, "hard_sigmoid hard_silu hard_swish hard_tanh sigmoid log_sigmoid log1mexp", d.EDGES),
    *each(nn, "soft_sign softplus sparse_plus sparse_sigmoid squareplus", d.EDGES),
    *each(
        nn, "softmax log_softmax logsumexp logmeanexp standardize", d.X, axis=1, where=d.OTHER_MASK
    ),
    nn.glu(d.X[:, :6]),
    nn.one_hot(d.INTS, 5),
    nn.dot_product_attention(d.normal(2, 5, 4, 7), *d.normal(2, 2, 5, 2, 7), is_causal=True),
    nn.scaled_matmul(
        d.normal(1, 3, 64), d.normal(1, 5, 64), d.uniform(1, 2, 1, 3, 2), d.uniform(1, 2, 1, 5, 2)
    ),
    nn.scaled_dot_general(d.TALL, d.WIDE, (((1,), (0,)), ((), ()))),
    nn.get_scaled_dot_general_config(d.normal(1, 3, 64), d.normal(1, 5, 64)).by(
        lambda f, x, y: jax.nn.scaled_dot_general(
            x, y, (((2,), (2,)), ((0,), (0,))), configs=[f("mxfp8")] * 3
        )
    ),
]


def initializing(make, key, *args):
    return make(*args)(key, (3, 5, 7))


INITIALIZERS = [
    call.by(initializing)
    for call in [
        *each(
            nn.initializers, "normal truncated_normal uniform orthogonal delta_orthogonal", d.KEY
        ),
        *each(
            nn.initializers,
            "glorot_normal he_normal kaiming_normal lecun_normal xavier_normal",
            d.KEY,
        ),
        *each(
            nn.initializers,
            "glorot_uniform he_uniform kaiming_uniform lecun_uniform xavier_uniform",
            d.KEY,
        ),
        nn.initializers.constant(d.KEY, d.SCALAR),
        nn.initializers.variance_scaling(d.KEY, 2.0, "fan_avg", "normal"),
    ]
]

CALLS = FUNCTIONS + INITIALIZERS + each(nn.initializers, "zeros ones", d.KEY, (3, 5))
