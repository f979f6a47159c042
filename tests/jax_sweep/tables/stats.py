"""jax.scipy.stats, mostly on points both inside and outside each distribution's support."""

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, each

stats = Name("jax.scipy.stats")

DENSITY, MASS = "pdf logpdf", "pmf logpmf"
DENSITY_AND_TAILS = "pdf logpdf cdf logcdf sf logsf"

CONTINUOUS = [
    *each(stats.beta, DENSITY_AND_TAILS, d.X / 4, d.POSITIVE, d.OTHER_POSITIVE),
    *each(stats.cauchy, DENSITY_AND_TAILS, d.X),
    *each(stats.chi2, DENSITY_AND_TAILS, d.X, d.POSITIVE),
    *each(stats.dirichlet, DENSITY, d.SIMPLEX, d.POSITIVE[:, 0]),
    *each(stats.expon, DENSITY_AND_TAILS, d.X),
    *each(stats.gamma, DENSITY_AND_TAILS, d.X, d.POSITIVE),
    *each(stats.gennorm, f"{DENSITY} cdf", d.X, d.POSITIVE),
    *each(stats.gumbel_l, DENSITY_AND_TAILS, d.X),
    *each(stats.gumbel_r, DENSITY_AND_TAILS, d.X),
    *each(stats.laplace, f"{DENSITY} cdf", d.X),
    *each(stats.logistic, f"{DENSITY} cdf sf", d.X),
    *each(stats.multivariate_normal, DENSITY, d.TALL, d.VECTOR, d.DEFINITE),
    *each(stats.norm, DENSITY_AND_TAILS, d.X, d.Y, d.POSITIVE),
    *each(stats.pareto, DENSITY_AND_TAILS, d.X, d.POSITIVE),
    *each(stats.t, DENSITY, d.X, d.POSITIVE),
    *each(stats.truncnorm, DENSITY_AND_TAILS, d.X, -d.POSITIVE, d.SCALAR),
    *each(stats.uniform, f"{DENSITY} cdf", d.X),
    *each(stats.vonmises, DENSITY, d.X, d.POSITIVE),
    *each(stats.wrapcauchy, DENSITY, d.X, d.FRACTIONS),
]

QUANTILES = [
    *each(
        stats, "cauchy.ppf cauchy.isf logistic.ppf logistic.isf norm.ppf norm.isf", d.PROBABILITIES
    ),
    *each(stats, "expon.ppf gumbel_l.ppf gumbel_r.ppf uniform.ppf", d.PROBABILITIES),
    *each(stats, "bernoulli.ppf pareto.ppf", d.PROBABILITIES, d.FRACTIONS),
    *each(stats.truncnorm, "ppf isf", d.FRACTIONS, -d.POSITIVE, d.SCALAR),
]

DISCRETE = [
    *each(stats.bernoulli, f"{MASS} cdf", d.COUNTS, d.FRACTIONS),
    *each(stats.betabinom, MASS, d.COUNTS, 5, d.POSITIVE, d.OTHER_POSITIVE),
    *each(stats.binom, MASS, d.COUNTS, 5, d.FRACTIONS),
    *each(stats.geom, MASS, d.COUNTS, d.FRACTIONS),
    *each(stats.multinomial, MASS, d.s32([1, 0, 4]), 5, d.SIMPLEX),
    *each(stats.nbinom, MASS, d.COUNTS, 5, d.FRACTIONS),
    *each(stats.poisson, f"{MASS} cdf", d.COUNTS - 1, d.POSITIVE),
    stats.poisson.entropy(d.f32([0.5, 3, 200])),
]

SAMPLES = [
    *each(stats, "mode rankdata sem", d.X, axis=1),
    stats.gaussian_kde(d.TALL.T[:2], d.X[:2]).by(
        lambda kde, data, points: kde(data).logpdf(points)
    ),
]

CALLS = CONTINUOUS + QUANTILES + DISCRETE + SAMPLES
