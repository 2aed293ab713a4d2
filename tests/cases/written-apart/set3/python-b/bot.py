"""A Sea Battle bot. What it prints goes to its log: see `seabattle game log`."""

from seabattle_sdk import Bot, Cell, View


class MyBot(Bot):
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        g = view.enemy
        n, m = len(g), len(g[0])
        a = [[0] * (m + 2) for _ in range(n + 2)]
        for x, y in view.unfired:
            a[y + 1][x + 1] = 1
        for i in range(n):
            for j in range(m):
                if g[i][j] == "#":
                    for t in range(9):
                        a[i + t // 3][j + t % 3] = 0
                elif g[i][j] == "x":
                    a[i][j] = a[i + 2][j] = a[i][j + 2] = a[i + 2][j + 2] = 0
        # dp[d] = free run ending here, from each of 4 sides
        dp = [[[0] * (m + 2) for _ in range(n + 2)] for _ in range(4)]
        for i in range(1, n + 1):
            for j in range(1, m + 1):
                if a[i][j]:
                    dp[0][i][j] = dp[0][i][j - 1] + 1
                    dp[1][i][j] = dp[1][i - 1][j] + 1
                p, q = n + 1 - i, m + 1 - j
                if a[p][q]:
                    dp[2][p][q] = dp[2][p][q + 1] + 1
                    dp[3][p][q] = dp[3][p + 1][q] + 1
        k = max(view.afloat, default=1)
        cand = [c for h in view.hits for c in view.neighbours(h) if a[c[1] + 1][c[0] + 1]]
        if not cand:
            cand = list(view.unfired)
        self.random.shuffle(cand)
        ans, mx = cand[0], -1
        for x, y in cand:
            le, up, ri, dn = (min(k, d[y + 1][x + 1]) for d in dp)
            cur = max(0, le + ri - k) + max(0, up + dn - k)
            if cur > mx:
                ans, mx = (x, y), cur
        return ans
