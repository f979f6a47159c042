"""Every call of the sweep, and for each public function that has none, the reason."""

import jax

from tests.jax_sweep.tables import lax, linalg, nn, numpy, random, removed, scipy, stats

# The versions for which the tables are complete, and all their calls valid.
OLDEST_JAX, NEWEST_JAX = "0.10.2", "0.12.2"

CALLS = [call for table in (numpy, lax, linalg, nn, random, scipy, stats) for call in table.CALLS]
if jax.__version__ == OLDEST_JAX:
    CALLS += removed.CALLS
NO_CALL = numpy.NO_CALL | lax.NO_CALL | random.NO_CALL | removed.NO_CALL
