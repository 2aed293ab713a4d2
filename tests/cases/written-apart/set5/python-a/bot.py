"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View

# my lucky squares, a big X and then a diamond
LUCKY = "e5 f6 d4 g7 c3 h8 b2 i9 g4 d7 h3 c8 i2 b9 e1 a5 f10 j6"


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    def fire(self, view: View) -> Cell:
        # Finish off a wounded ship, or else fire anywhere.
        beside_a_hit = [cell for hit in view.hits for cell in view.neighbours(hit)]
        if len(view.hits) > 1:
            for c in beside_a_hit:
                if c[0] == view.hits[0][0] and c[0] == view.hits[1][0]:
                    return c
                if c[1] == view.hits[0][1] and c[1] == view.hits[1][1]:
                    return c
        if len(beside_a_hit) > 0:
            return self.random.choice(beside_a_hit)

        # boats cant touch so dont bother with these
        nope = []
        for y in range(len(view.enemy)):
            for x in range(len(view.enemy[0])):
                if view.enemy[y][x] == "#":
                    nope += view.neighbours((x, y), corners=True)

        for word in LUCKY.split():
            square = ("abcdefghij".index(word[0]), int(word[1:]) - 1)
            if square in view.unfired and square not in nope:
                return square

        # ran out of luck
        left = [c for c in view.unfired if c not in nope]
        return self.random.choice(left or view.unfired)
