"""What `tournament check` says."""

from seabattle_tournaments.forecast import Forecast

from .output import count, plain, print_table


def show(forecast: Forecast, wait_ms: int) -> None:
    states = {(True, True): "starts", (False, True): "online", (False, False): "OFFLINE"}
    rows = (
        [bot.bot, "BROKEN" if bot.problem else states[bot.local, bot.online], bot.capacity, bot.thinking_ms]
        for bot in forecast.bots
    )
    print_table(["bot", "state", ">capacity", ">ms a move so far"], rows)
    print(f"\nA {forecast.format} of {count(forecast.games, 'game')} in {count(forecast.rounds, 'round')}.")
    likely, longest = _span(forecast.seconds), _span(forecast.longest_seconds)
    print(f"About {likely}, or {longest} if every bot uses all its time.")
    if absent := [bot.bot for bot in forecast.bots if not (bot.online or bot.problem)]:
        print(f"{', '.join(absent)} would be awaited for {_span(wait_ms / 1000)}, and then forfeit.")
    for bot in forecast.bots:
        if bot.problem:
            print("", *map(plain, bot.problem.splitlines()), f"  So {bot.bot} would be withdrawn.", sep="\n")
    for warning in forecast.warnings:
        print(f"Warning: {warning}.")


def _span(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return count(round(seconds / size), unit)
    return count(max(1, round(seconds)), "second")
