"""Speed and memory, beside a peer in the same run. Leave the machine otherwise idle.

python -m benchmarks.speed [--data DIR] [--parts NAME ...]
"""

from functools import partial

from benchmarks.data import parser_with_data
from benchmarks.speed import approximation, files, fitting, load, page, shapes


def main() -> None:
    parser = parser_with_data(__doc__)
    names = ("fitting", "approximation", "files", "page", "shapes", "load")
    parser.add_argument("--parts", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    runs = (partial(fitting.run, options.data), approximation.run, files.run, page.run)
    parts = dict(zip(names, (*runs, shapes.run, load.run), strict=True))
    for name in options.parts:
        parts[name]()


if __name__ == "__main__":
    main()
