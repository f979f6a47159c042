"""jax.scipy, but for its linear algebra and statistics."""

import jax
import jax.numpy as jnp

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, each

scipy = Name("jax.scipy")
special, signal = scipy.special, scipy.signal

SPECIAL = [
    *each(special, "erf erfc erfinv expit logit ndtr log_ndtr entr gammaln gammasgn", d.EDGES),
    *each(special, "i0 i0e i1 i1e cosm1 dawsn erfcx fresnel sici gamma digamma", d.X),
    *each(special, "exp1 expi spence factorial", d.POSITIVE),
    *each(special, "erfcinv ndtri", d.PROBABILITIES),
    *each(special, "softmax log_softmax logsumexp", d.X, axis=1),
    *each(special, "loggamma wofz", d.COMPLEX),
    *each(special, "xlogy xlog1py kl_div rel_entr owens_t", d.X, d.Y),
    *each(special, "beta betaln gammainc gammaincc poch", d.POSITIVE, d.OTHER_POSITIVE),
    *each(special, "boxcox boxcox1p", d.POSITIVE, d.X),
    *each(special, "gammaincinv gammainccinv", d.POSITIVE, d.FRACTIONS),
    *each(special, "betainc betaincinv hyp1f1", d.POSITIVE, d.OTHER_POSITIVE, d.FRACTIONS),
    *each(special, "iv jn kn yn", 2, d.POSITIVE),
    *each(special, "expn polygamma", d.COUNTS, d.POSITIVE),
    special.bernoulli(8),
    special.comb(d.COUNTS + 4, d.COUNTS[0]),
    special.hyp2f1(d.POSITIVE, d.SCALAR, d.OTHER_POSITIVE, d.FRACTIONS / 2),
    special.multigammaln(1 + d.POSITIVE, 3),
    special.ndtri_exp(-d.POSITIVE),
    special.sph_harm_y(d.INDICES + 1, d.INDICES, d.FRACTIONS[0, :5], d.VECTOR, n_max=3),
    special.zeta(1 + d.POSITIVE, d.OTHER_POSITIVE),
]

SIGNALS = [
    *each(scipy.fft, "dct dctn idct idctn", d.X),
    *each(signal, "convolve correlate fftconvolve convolve2d correlate2d", d.WIDE, d.X[:2, :3]),
    *each(signal, "stft welch", d.SIGNAL, nperseg=12),
    signal.csd(d.SIGNAL, d.SIGNAL[::-1], nperseg=12),
    signal.istft(d.COMPLEX.T),
    signal.detrend(d.X),
    scipy.ndimage.map_coordinates(d.WIDE, [d.X, d.Y], 1, mode="mirror"),
]


def bowl(x):
    return jnp.cosh(x - jnp.arange(3)).sum()


SOLVERS = [
    *each(scipy.sparse.linalg, "cg bicgstab gmres", d.DEFINITE, d.VECTOR, tol=1e-6),
    scipy.optimize.minimize(bowl, d.SIMPLEX, method="BFGS").then(
        lambda found: (found.x, found.fun)
    ),
    scipy.integrate.trapezoid(d.X, d.KNOTS),
    scipy.cluster.vq.vq(d.CUBE[0], d.X),
]


def interpolating(interpolator, knots, values, points):
    return interpolator((knots[1:6], knots), values)(points)


def rotating(rotation, vectors):
    turns = rotation.from_rotvec(vectors)
    return turns.as_matrix(), turns.inv().apply(vectors[::-1]), turns.as_euler("zyx")


def blending(slerp, vectors, times):
    return slerp.init(
        jnp.linspace(0, 1, 7), jax.scipy.spatial.transform.Rotation.from_rotvec(vectors)
    )(times).as_matrix()


CLASSES = [
    scipy.interpolate.RegularGridInterpolator(d.KNOTS, d.WIDE, d.X[:2].T).by(interpolating),
    scipy.spatial.transform.Rotation(d.X.T).by(rotating),
    scipy.spatial.transform.Slerp(d.X.T, d.PROBABILITIES).by(blending),
]

CALLS = SPECIAL + SIGNALS + SOLVERS + CLASSES
