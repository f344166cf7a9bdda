"""Prints the results of the benchmarks as Markdown tables, ready to paste into the docs."""


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*columns):
    print_row(*columns)
    print("|" + "---|" * len(columns))
