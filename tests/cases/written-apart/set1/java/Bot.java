// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;

public class Bot {
    // The text between `opening` and the next `closing`.
    static String between(String line, String opening, char closing) {
        int start = line.lastIndexOf(opening) + opening.length();
        return line.substring(start, line.indexOf(closing, start));
    }

    // '.' not fired at, 'o' miss, 'x' hit, '#' sunk, or ' ' off the board.
    static char mark(String[] enemy, int x, int y) {
        return y >= 0 && y < enemy.length && x >= 0 && x < enemy[y].length() ? enemy[y].charAt(x) : ' ';
    }

    /** Checks if a square is worth shooting at. */
    public static boolean isWorthShooting(String[] enemy, int col, int row) {
        String above = "" + mark(enemy, col - 1, row - 1) + mark(enemy, col + 1, row - 1);
        String below = "" + mark(enemy, col - 1, row + 1) + mark(enemy, col + 1, row + 1);
        String sides = "" + mark(enemy, col - 1, row) + mark(enemy, col + 1, row)
                + mark(enemy, col, row - 1) + mark(enemy, col, row + 1);
        if (mark(enemy, col, row) != '.') {
            return false;
        } else if ((above + below + sides).contains("#")) {
            return false;
        } else if ((above + below).contains("x")) {
            return false;
        } else {
            return true;
        }
    }

    /** Makes a list of squares in a spiral, starting from the middle. */
    public static ArrayList<int[]> makeSpiral(int boardSize) {
        ArrayList<int[]> spiral = new ArrayList<int[]>();
        int col = boardSize / 2;
        int row = boardSize / 2;
        int sign = 1;
        for (int steps = 1; steps <= boardSize + 2; steps++) {
            for (int i = 0; i < steps; i++) {
                spiral.add(new int[] {col, row});
                col = col + sign;
            }
            for (int i = 0; i < steps; i++) {
                spiral.add(new int[] {col, row});
                row = row + sign;
            }
            sign = sign * -1;
        }
        return spiral;
    }

    // The command's fields, without its braces.
    static String answer(String prompt) {
        if (between(prompt, "\"want\":\"", '"').equals("fire")) {
            String[] enemy = between(prompt, "\"view\":{\"enemy\":[", ']').replace("\"", "").split(",");
            for (int y = 0; y < enemy.length; y++) {
                for (int x = 0; x < enemy[y].length(); x++) {
                    boolean besideAHit = mark(enemy, x - 1, y) == 'x' || mark(enemy, x + 1, y) == 'x'
                            || mark(enemy, x, y - 1) == 'x' || mark(enemy, x, y + 1) == 'x';
                    if (isWorthShooting(enemy, x, y) && besideAHit) {
                        // Finish off a wounded ship.
                        return "\"type\":\"fire\",\"cell\":[" + x + "," + y + "]";
                    }
                }
            }

            // First time around skip every second square
            ArrayList<int[]> spiral = makeSpiral(enemy.length);
            for (int index = 0; index < spiral.size(); index += 2) {
                int[] square = spiral.get(index);
                if (isWorthShooting(enemy, square[0], square[1])) {
                    return "\"type\":\"fire\",\"cell\":[" + square[0] + "," + square[1] + "]";
                }
            }
            // Second time around do the ones that were skipped
            for (int index = 1; index < spiral.size(); index += 2) {
                int[] square = spiral.get(index);
                if (isWorthShooting(enemy, square[0], square[1])) {
                    return "\"type\":\"fire\",\"cell\":[" + square[0] + "," + square[1] + "]";
                }
            }
        }
        // A random legal command, whatever is asked for.
        return between(prompt, "\"suggestion\":{", '}');
    }

    public static void main(String[] args) throws IOException {
        // One process plays this many games, which is many times faster. Their prompts come mixed, so keep
        // anything that you remember under the prompt's game.
        System.out.println("{\"type\":\"hello\",\"games_at_once\":128}");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            if (!line.startsWith("{\"type\":\"prompt\"")) continue;
            String game = between(line, "\"game\":\"", '"');
            // System.out flushes each line. With a writer of your own, call flush, or no answer arrives.
            System.out.println("{\"game\":\"" + game + "\"," + answer(line) + "}");
        }
    }
}
