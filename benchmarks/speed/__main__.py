"""Speed and memory, beside a peer in the same run. Leave the machine otherwise idle.

python -m benchmarks.speed [--data DIR] [--parts NAME ...]
"""

from benchmarks.data import parser_with_data
from benchmarks.speed import approximation, files, fitting, folder, load, page, work


def main() -> None:
    parts = {
        "fitting": lambda: fitting.run(options.data),
        "approximation": approximation.run,
        "files": files.run,
        "page": page.run,
        "work": work.run,
        "folder": folder.run,
        "load": load.run,
    }
    parser = parser_with_data(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.parts:
        parts[name]()


if __name__ == "__main__":
    main()
