"""What a match's lead is made of."""

from seabattle_readmodel.split import Shots, Split

from .output import count, print_table


def show(split: Split) -> None:
    print(f"{split.bot}'s estimated lead over {split.rival}, in shots, over {count(split.games, 'game')}:")
    rows = (
        _row("firing", split.firing, split, "fires"),
        _row("hiding", split.hiding, split, "hides"),
        _row("in all", split.lead, split, None),
    )
    print_table(["from", ">shots", "likely range", ""], rows)


def _row(name: str, shots: Shots, split: Split, verb: str | None) -> list[str]:
    better = split.bot if shots.mean > 0 else split.rival
    verdict = (
        "too close to tell" if round(shots.low, 1) <= 0 <= round(shots.high, 1) else f"{better} {verb} better"
    )
    return [name, f"{shots.mean:+z.1f}", f"{shots.low:+z.1f} to {shots.high:+z.1f}", verdict if verb else ""]
