"""`python -m hlo2cpp convert`, which also reads bytecode that is private to JAX's own MLIR."""

import argparse
import sys
from pathlib import Path

from hlo2cpp._executable import CompileError
from hlo2cpp._export import export
from hlo2cpp._stablehlo import to_module


def convert(file: str, output: str) -> None:
    source = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    if "-" not in (file, output) and Path(output).exists() and Path(output).samefile(file):
        raise ValueError("the output would overwrite the input")
    hlo = to_module(source, source_lines=True).hlo()
    if output == "-":
        sys.stdout.write(hlo)
    else:
        export(hlo, path=output)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m hlo2cpp")
    command = parser.add_subparsers(dest="command", required=True).add_parser(
        "convert", help="convert StableHLO to HLO text"
    )
    command.add_argument(
        "file",
        metavar="FILE",
        help="StableHLO text or bytecode, or a jax.export artefact; - for standard input",
    )
    command.add_argument(
        "-o", "--output", required=True, help="the HLO module to write; - for standard output"
    )
    options = parser.parse_args()
    try:
        convert(options.file, options.output)
    except CompileError as error:  # The program has read the file as its standard input.
        print(str(error).replace("<stdin>", options.file), file=sys.stderr)
        return 1
    except (ImportError, OSError, ValueError) as error:
        print(f"{options.file}: error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
