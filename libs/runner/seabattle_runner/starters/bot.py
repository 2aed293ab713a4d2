"""A Sea Battle bot. What it prints is shown in the replay, and by `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    def fire(self, view: View) -> Cell:
        # Finish off a wounded ship, or else fire anywhere.
        beside_a_hit = [cell for hit in view.hits for cell in view.neighbours(hit)]
        return self.random.choice(beside_a_hit or view.unfired)
