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

#define MAXN 26
#define LONGEST 4

static int tally[MAXN][MAXN];

/* 1 if no live ship can be on this square */
static int is_water(Board b, int x, int y) {
    int i, j;
    if (mark(b, x, y) == 'o' || mark(b, x, y) == ' ') return 1;
    for (j = -1; j <= 1; j++) {
        for (i = -1; i <= 1; i++) {
            char m = mark(b, x + i, y + j);
            if (m == '#') return 1;
            if (m == 'x' && i * j != 0) return 1;
        }
    }
    return 0;
}

/* Grow a ship from (x, y) one square at a time and give points for each length that fits.
   TODO: skip the lengths that are all sunk already */
static void grow(Board b, int x, int y, int right, int down) {
    int len, k, points = 1;
    for (len = 0; len < LONGEST; len++) {
        int tx = x + len * right, ty = y + len * down;
        if (is_water(b, tx, ty)) break;
        if (mark(b, tx, ty) == 'x') points *= 40;
        for (k = 0; k <= len; k++) tally[y + k * down][x + k * right] += points;
    }
}

static int choose(Board b, int *out_x, int *out_y) {
    int n, top = 0, total = b.width * b.height;
    memset(tally, 0, sizeof tally);
    for (n = 0; n < total; n++) {
        grow(b, n % b.width, n / b.width, 1, 0);
        grow(b, n % b.width, n / b.width, 0, 1);
    }
    for (n = 0; n < total; n++) {
        int col = n % b.width, row = n / b.width;
        if (mark(b, col, row) != '.' || tally[row][col] <= top) continue;
        top = tally[row][col];
        *out_x = col;
        *out_y = row;
    }
    return top > 0;
}

static void answer(const char *prompt) {
    const Text game = between(prompt, "\"game\":\"", "\"");
    if (strstr(prompt, "\"want\":\"fire\"")) {
        const Board enemy = enemy_board(prompt);
        int x, y;
        if (choose(enemy, &x, &y)) {
            printf("{\"game\":\"%.*s\",\"type\":\"fire\",\"cell\":[%d,%d]}\n",
                   game.length, game.start, x, y);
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
