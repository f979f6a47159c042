"""jax.random. The same key must give the same draws."""

import jax

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, each, excused

random = Name("jax.random")

KEYS = [
    *each(random, "key PRNGKey", d.ONE),
    *each(random, "clone key_data split", d.KEY),
    random.fold_in(d.KEY, d.ONE),
    random.wrap_key_data(d.WORDS[3:5]),
    *(
        random.key(d.ONE, impl=impl).then(
            lambda key: jax.random.bits(jax.random.split(key)[1], (7,))
        )
        for impl in ("rbg", "unsafe_rbg", "philox2x32", "philox4x32", "threefry4x32")
    ),
]

DRAWS = [
    *each(
        random, "bits uniform normal bernoulli rademacher cauchy exponential", d.KEY, shape=(45,)
    ),
    *each(random, "gumbel laplace logistic lognormal maxwell", d.KEY, shape=(45,)),
    *each(random, "chisquare dirichlet gamma loggamma pareto rayleigh wald", d.KEY, d.POSITIVE),
    *each(random, "beta f", d.KEY, d.POSITIVE, d.OTHER_POSITIVE),
    *each(random, "t generalized_normal", d.KEY, d.SCALAR, (7,)),
    *each(random, "weibull_min double_sided_maxwell truncated_normal", d.KEY, d.SCALAR, 2.0, (7,)),
    *each(random, "ball orthogonal", d.KEY, 5),
    *each(random, "categorical permutation", d.KEY, d.TALL),
    random.binomial(d.KEY, d.f32(20 * d.COUNTS), d.FRACTIONS),
    random.choice(d.KEY, d.ROW, (5,), replace=False, p=d.FRACTIONS[0]),
    random.geometric(d.KEY, d.FRACTIONS),
    random.multinomial(d.KEY, d.f32(50), d.SIMPLEX),
    random.multivariate_normal(d.KEY, d.VECTOR, d.DEFINITE, (3,)),
    random.poisson(d.KEY, 5 * d.POSITIVE),
    random.randint(d.KEY, (3, 7), d.INTS, 101),
    random.triangular(d.KEY, -d.POSITIVE, d.FRACTIONS, 1.0),
]

CALLS = KEYS + DRAWS
NO_CALL = excused(random, {"computes no array": "Key key_dtype key_impl"})
