"""What the oldest JAX has and the newest has dropped or deprecated."""

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, excused

CALLS = [Name("jax.scipy.special").bessel_jn(1 + d.POSITIVE, v=2, n_iter=15)]
NO_CALL = excused(
    Name("jax.lax"),
    {
        "computes no array": "ConvGeneralDilatedDimensionNumbers PrecisionLike",
        "JAX cannot run it on a CPU": "precv psend",
    },
)
