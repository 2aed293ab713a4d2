"""Battleship homework. Sorts the cells into good ones and useless ones."""

from seabattle_sdk import Bot, Cell, View


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        useless = []
        y = 0
        for line in view.enemy:
            x = 0
            for letter in line:
                if letter == "#":
                    useless = useless + list(view.neighbours((x, y), corners=True))
                x = x + 1
            y = y + 1

        good_cells = []
        for cell in view.unfired:
            if cell not in useless:
                good_cells.append(cell)
        if len(good_cells) == 0:
            good_cells = list(view.unfired)

        # Step 1: is there a damaged ship?
        all_x = []
        all_y = []
        for hit in view.hits:
            all_x.append(hit[0])
            all_y.append(hit[1])
        guesses = []
        if len(all_x) > 0:
            if min(all_y) == max(all_y):
                guesses.append((min(all_x) - 1, all_y[0]))
                guesses.append((max(all_x) + 1, all_y[0]))
            if min(all_x) == max(all_x):
                guesses.append((all_x[0], min(all_y) - 1))
                guesses.append((all_x[0], max(all_y) + 1))
        for guess in guesses:
            if guess in good_cells:
                return guess

        # Step 2: chess board, but it doesn't help for the little ships
        big_ship_left = False
        for size in view.afloat:
            if size > 1:
                big_ship_left = True
        if big_ship_left:
            tries = 0
            while tries < 200:
                guess = self.random.choice(good_cells)
                if guess[0] % 2 == guess[1] % 2:
                    return guess
                tries = tries + 1

        # Step 3: just guess
        return self.random.choice(good_cells)
