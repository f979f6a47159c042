"""`python -m hlo2cpp convert`, for the formats that only jaxlib can read."""

import argparse
import sys
from pathlib import Path

from hlo2cpp._call import Options
from hlo2cpp._export import export
from hlo2cpp._sources import load


def convert(file: str, output: str) -> None:
    source = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    if output == "-":
        sys.stdout.write(load(source, (), {}, Options()).hlo)
    elif file != "-" and Path(output).exists() and Path(output).samefile(file):
        raise ValueError("the output would overwrite the input")
    else:
        export(source, path=output)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m hlo2cpp")
    command = parser.add_subparsers(dest="command", required=True).add_parser(
        "convert", help="convert StableHLO to the HLO text that the hlo2cpp program compiles"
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
    except (ImportError, OSError, ValueError) as error:
        print(f"{options.file}: error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
