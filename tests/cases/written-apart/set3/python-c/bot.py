"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View

D = (1, 1j, -1, -1j)
K = (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)


def xy(z):
    return int(z.real), int(z.imag)


def ray(z, d, s):
    r = 0
    while z + d * (r + 1) in s:
        r += 1
    return r


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    # place_fleet, fire_salvo and move_dutchman have defaults. Write your own when you are ready.

    def fire(self, view: View) -> Cell:
        b = {x + y * 1j: c for y, r in enumerate(view.enemy) for x, c in enumerate(r)}
        ok = {z for z in b if b[z] == "." and all(b.get(z + d) != "#" for d in D + K)}
        hs = {complex(*h) for h in view.hits}
        res = self.kill(hs, ok) if hs else self.seek(ok, sorted(view.afloat))
        return self.random.choice(sorted(map(xy, res)) or view.unfired)

    def kill(self, hs, ok):
        ds = [d for d in D if any(z + d in hs for z in hs)] or D
        o = [(min(3, ray(z, d, ok)), z + d) for z in hs for d in ds if z + d in ok]
        return [z for r, z in o if r == max(t[0] for t in o)]

    def seek(self, ok, sz):
        p = sz[-1] if sz else 1
        if p == 1:
            # greedy: a kill clears the most cells
            deg = {z: sum(z + d in ok for d in D + K) for z in ok}
            top = max(deg.values(), default=0)
            return [z for z in ok if deg[z] == top]
        cl = {}
        for z in ok:
            if max(ray(z, d, ok) + ray(z, -d, ok) for d in D[:2]) + 1 < p:
                continue
            x, y = xy(z)
            cl.setdefault((0, (x + y) % p), []).append(z)
            cl.setdefault((1, (x - y) % p), []).append(z)
        return cl[min(cl, key=lambda c: (len(cl[c]), c))] if cl else ok
