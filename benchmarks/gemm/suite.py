"""The products that are timed, the instruction sets they are timed on, and what is recorded."""

from dataclasses import dataclass

OURS, OPENBLAS, ONEDNN, XLA = "hlo2cpp", "OpenBLAS", "oneDNN", "XLA:CPU"


@dataclass(frozen=True)
class Product:
    """`rows` by `side`, times weights that are `side` square."""

    element: str
    rows: int
    side: int
    transposed: bool = False  # Whether the weights are contiguous along the sum.

    @property
    def name(self) -> str:
        return f"{self.element}_{self.rows}x{self.side}{'_transposed' * self.transposed}"

    @property
    def label(self) -> str:
        if self.rows == self.side:
            return f"{self.element} {self.side} square"
        return f"{self.element} {self.rows} rows{', transposed' * self.transposed}"

    @property
    def flops(self) -> int:
        return 2 * self.rows * self.side**2

    def module(self) -> str:
        rows = f"{self.element}[{self.rows},{self.side}]"
        summed = 1 if self.transposed else 0
        return f"""HloModule {self.name}

ENTRY main {{
  a = {rows} parameter(0)
  b = {self.element}[{self.side},{self.side}] parameter(1)
  ROOT c = {rows} dot(a, b), lhs_contracting_dims={{1}}, rhs_contracting_dims={{{summed}}}
}}
"""


PRODUCTS = [
    *(Product(element, n, n) for element in ("f32", "f64") for n in (256, 512, 1024, 2048)),
    *(Product("f32", m, 4096, transposed) for transposed in (False, True) for m in (8, 16, 40)),
]


@dataclass(frozen=True)
class Target:
    title: str
    flags: list[str]  # For the C++ compiler.
    environment: dict[str, str]  # Holds the libraries to the same instructions.
    has_xla: bool  # XLA's limit on instructions does not reach the libraries that it calls.


TARGETS = {
    "native": Target("Best instructions", ["-march=native"], {}, has_xla=True),
    "avx2": Target(
        "Restricted to AVX2",
        ["-march=haswell"],
        # Given a larger L2 cache than Haswell's, OpenBLAS 0.3.34's dgemm overruns its stack.
        {"OPENBLAS_CORETYPE": "Haswell", "OPENBLAS_L2_SIZE": "256", "ONEDNN_MAX_CPU_ISA": "AVX2"},
        has_xla=False,
    ),
}


@dataclass(frozen=True)
class Results:
    """Of one target. Speeds are in GFLOP/s."""

    processor: str
    versions: dict[str, str]  # By contender.
    f32_peak: float
    speeds: dict[str, dict[str, float]]  # By product's name, then by contender.

    def share_of_peak(self, product: Product, contender: str) -> float:
        peak = self.f32_peak if product.element == "f32" else self.f32_peak / 2
        return self.speeds[product.name][contender] / peak
