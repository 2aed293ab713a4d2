"""The lines that benchmarks print."""


def row(what: str, value: float, unit: str = "", remark: str = "") -> float:
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"  {what:<62}{figure:>10} {unit:<10}{remark}".rstrip(), flush=True)
    return value


def at_least(what: str, value: float, target: float, unit: str = "") -> None:
    row(what, value, unit, f"at least {target:g}: {'met' if value >= target else 'MISSED'}")


def at_most(what: str, value: float, target: float, unit: str = "") -> None:
    row(what, value, unit, f"at most {target:g}: {'met' if value <= target else 'MISSED'}")
