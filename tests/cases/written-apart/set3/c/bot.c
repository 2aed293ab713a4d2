// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

#define _POSIX_C_SOURCE 200809L  // For getline, since a prompt may hold a whole game's events.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A part of a line, with no '\0' at its end. Print it with "%.*s".
typedef struct {
    int length;
    const char *start;
} Text;

// The text between `opening` and the next of the characters in `closing`.
static Text between(const char *line, const char *opening, const char *closing) {
    const char *start = strstr(line, opening) + strlen(opening);
    return (Text){(int)strcspn(start, closing), start};
}

typedef struct {
    int width, height;
    const char *rows;  // As in the prompt: "..o","x..", so each row has three characters more than its marks.
} Board;

static Board enemy_board(const char *prompt) {
    const Text rows = between(prompt, "\"view\":{\"enemy\":[", "]");
    const int width = between(rows.start, "\"", "\"").length;
    return (Board){width, (rows.length + 1) / (width + 3), rows.start};
}

// '.' not fired at, 'o' miss, 'x' hit, '#' sunk, or ' ' off the board.
static char mark(Board board, int x, int y) {
    if (x < 0 || y < 0 || x >= board.width || y >= board.height) return ' ';
    return board.rows[y * (board.width + 3) + 1 + x];
}

#define F(i, n) for (int i = 0; i < (n); i++)
#define PC __builtin_popcount

unsigned R[2][32], X[2][32];  // [0] rows, [1] cols
int sc[32][32];

void off(int x, int y) {
    if (x < 0 || y < 0) return;
    R[0][y] &= ~(1u << x);
    R[1][x] &= ~(1u << y);
}

int solve(Board b) {
    int nh = 0, r = -1, bs = 0;
    memset(X, 0, sizeof X);
    memset(R, 0, sizeof R);
    memset(sc, 0, sizeof sc);
    F(y, b.height) R[0][y] = (1u << b.width) - 1;
    F(x, b.width) R[1][x] = (1u << b.height) - 1;
    F(y, b.height) F(x, b.width) switch (mark(b, x, y)) {
        case 'o': off(x, y); break;
        case '#': F(k, 9) off(x + k % 3 - 1, y + k / 3 - 1); break;
        case 'x': X[0][y] |= 1u << x, X[1][x] |= 1u << y, nh++;
    }
    F(t, 2) F(i, 26) F(l, 4) F(j, 26) {
        unsigned m = ((2u << l) - 1) << j;
        if (m & ~R[t][i] || PC(m & X[t][i]) != nh) continue;
        for (m &= ~X[t][i]; m; m &= m - 1) {
            int k = __builtin_ctz(m);
            if (t) sc[k][i]++;
            else sc[i][k]++;
        }
    }
    F(y, b.height) F(x, b.width) {
        int v = sc[y][x] * (2 + ((x ^ y) & 1));
        if (v > bs) bs = v, r = y << 5 | x;
    }
    return r;
}

static void answer(const char *prompt) {
    const Text game = between(prompt, "\"game\":\"", "\"");
    if (strstr(prompt, "\"want\":\"fire\"")) {
        int r = solve(enemy_board(prompt));
        if (~r) {
            printf("{\"game\":\"%.*s\",\"type\":\"fire\",\"cell\":[%d,%d]}\n",
                   game.length, game.start, r & 31, r >> 5);
            return;
        }
    }
    // A random legal command, whatever is asked for.
    const Text command = between(prompt, "\"suggestion\":{", "}");
    printf("{\"game\":\"%.*s\",%.*s}\n", game.length, game.start, command.length, command.start);
}

int main(void) {
    // Flush each line. Without that the arena would never see an answer.
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    // One process plays this many games, which is many times faster. Their prompts come mixed, so keep
    // anything that you remember under the prompt's game.
    puts("{\"type\":\"hello\",\"games_at_once\":128}");
    const char *opening = "{\"type\":\"prompt\"";
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        if (strncmp(line, opening, strlen(opening)) == 0) answer(line);
    }
    free(line);
    return 0;
}
