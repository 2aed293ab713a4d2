"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View

W = 32


def bits(m):
    while m:
        lo = m & -m
        yield lo.bit_length() - 1
        m ^= lo


def fat(m):
    m |= m << 1 | m >> 1
    return m | m << W | m >> W


def rd(rows, ch):
    s = "".join(r.ljust(W) for r in rows)[::-1]
    return int("".join("01"[c == ch] for c in s), 2)


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        e, h, s = (rd(view.enemy, c) for c in ".x#")
        e &= ~fat(s)
        f = e | h
        cnt = [0] * (W * W)
        for k in view.afloat:
            for st in (1, W):
                go, sh = f, 1
                for i in range(1, k):
                    go &= f >> i * st
                    sh |= 1 << i * st
                for p in bits(go):
                    m = sh << p
                    if m & h != h:
                        continue
                    for q in bits(m & e):
                        cnt[q] += k * k
        if not e:
            return view.unfired[0]
        y, x = divmod(max(bits(e), key=lambda q: cnt[q] + self.random.random()), W)
        return x, y
