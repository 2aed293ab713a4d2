// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

#define _POSIX_C_SOURCE 200809L  // For getline, since a prompt may hold a whole game's events.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

/* 1 if a ship could still be on this square */
static int possible(Board b, int x, int y)
{
    int i, j;
    if (mark(b, x, y) != '.')
        return 0;
    for (i = -1; i <= 1; i++) {
        for (j = -1; j <= 1; j++) {
            char m = mark(b, x + i, y + j);
            if (m == '#')
                return 0;
            if (m == 'x' && i != 0 && j != 0)
                return 0;
        }
    }
    return 1;
}

/* Look for a wounded ship. Returns 1 and sets px, py if there is a shot. */
static int kill_mode(Board b, int *px, int *py)
{
    static const int DX[4] = {0, 1, 0, -1};
    static const int DY[4] = {-1, 0, 1, 0};
    int n, d;
    for (n = 0; n < b.width * b.height; n++) {
        if (mark(b, n % b.width, n / b.width) != 'x')
            continue;
        for (d = 0; d < 4; d++) {
            *px = n % b.width + DX[d];
            *py = n / b.width + DY[d];
            if (possible(b, *px, *py))
                return 1;
        }
    }
    return 0;
}

/* Every 4th diagonal first, then the rest of the chessboard, then everything. */
static int search_mode(Board b, int *px, int *py)
{
    int list[26 * 26];
    int gap, n, count = 0;
    for (gap = 4; gap >= 1 && count == 0; gap /= 2) {
        for (n = 0; n < b.width * b.height; n++) {
            int col = n % b.width, row = n / b.width;
            if ((col + row + 1) % gap == 0 && possible(b, col, row))
                list[count++] = n;
        }
    }
    if (count == 0)
        return 0;
    n = list[rand() % count];
    *px = n % b.width;
    *py = n / b.width;
    return 1;
}

static void answer(const char *prompt) {
    const Text game = between(prompt, "\"game\":\"", "\"");
    if (strstr(prompt, "\"want\":\"fire\"")) {
        const Board enemy = enemy_board(prompt);
        int x, y;
        if (kill_mode(enemy, &x, &y) || search_mode(enemy, &x, &y)) {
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
    srand((unsigned)time(NULL));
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
