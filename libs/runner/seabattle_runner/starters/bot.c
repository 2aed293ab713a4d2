// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints is shown beside its move in the replay, and by `seabattle game log`.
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

static void answer(const char *prompt) {
    const Text game = between(prompt, "\"game\":\"", "\"");
    if (strstr(prompt, "\"want\":\"fire\"")) {
        const Board enemy = enemy_board(prompt);
        for (int y = 0; y < enemy.height; y++) {
            for (int x = 0; x < enemy.width; x++) {
                const int beside_a_hit = mark(enemy, x - 1, y) == 'x' || mark(enemy, x + 1, y) == 'x' ||
                                         mark(enemy, x, y - 1) == 'x' || mark(enemy, x, y + 1) == 'x';
                if (mark(enemy, x, y) == '.' && beside_a_hit) {
                    // Finish off a wounded ship.
                    printf("{\"game\":\"%.*s\",\"type\":\"fire\",\"cell\":[%d,%d]}\n",
                           game.length, game.start, x, y);
                    return;
                }
            }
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
