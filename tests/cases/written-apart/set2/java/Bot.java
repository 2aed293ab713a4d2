// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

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

    /** A rectangle of squares where an enemy ship might be. */
    static class Candidate {
        private final int left, top, right, bottom;

        Candidate(int left, int top, int columns, int rows) {
            this.left = left;
            this.top = top;
            this.right = left + columns - 1;
            this.bottom = top + rows - 1;
        }

        boolean contains(int x, int y) {
            return left <= x && x <= right && top <= y && y <= bottom;
        }

        /** Returns 0 if the ship cannot be here, and more the more hits it explains. */
        int getWeight(String[] enemy) {
            int explained = 0;
            for (int x = left - 1; x <= right + 1; x++) {
                for (int y = top - 1; y <= bottom + 1; y++) {
                    String allowed = contains(x, y) ? ".x" : ".o ";
                    if (allowed.indexOf(mark(enemy, x, y)) == -1) {
                        return 0;
                    }
                    if (mark(enemy, x, y) == 'x') {
                        explained++;
                    }
                }
            }
            return 1 + 500 * explained;
        }
    }

    /** The traditional fleet, minus what has been sunk. */
    static List<Integer> remainingShips(String prompt) {
        List<Integer> ships = new ArrayList<>(List.of(4, 3, 3, 2, 2, 1, 1, 1, 1));
        for (String token : between(prompt, "\"sunk\":[", ']').split(",")) {
            if (!token.isEmpty()) {
                ships.remove(Integer.valueOf(token));
            }
        }
        return ships;
    }

    /** Adds up the weights of all the candidates that go through one square. */
    static int likelihood(String[] enemy, List<Integer> ships, int x, int y) {
        int sum = 0;
        for (int size : ships) {
            for (int offset = 0; offset < size; offset++) {
                sum += new Candidate(x - offset, y, size, 1).getWeight(enemy);
                sum += new Candidate(x, y - offset, 1, size).getWeight(enemy);
            }
        }
        return sum;
    }

    /** Returns the index of the best square, or -1 if no ship fits anywhere. */
    static int mostLikelySquare(String[] enemy, List<Integer> ships) {
        String squares = String.join("", enemy);
        int width = enemy[0].length();
        int bestIndex = -1;
        int bestValue = 0;
        for (int i = squares.indexOf('.'); i != -1; i = squares.indexOf('.', i + 1)) {
            int value = likelihood(enemy, ships, i % width, i / width);
            if (value > bestValue) {
                bestValue = value;
                bestIndex = i;
            }
        }
        return bestIndex;
    }

    // The command's fields, without its braces.
    static String answer(String prompt) {
        if (between(prompt, "\"want\":\"", '"').equals("fire")) {
            String[] enemy = between(prompt, "\"view\":{\"enemy\":[", ']').replace("\"", "").split(",");
            int target = mostLikelySquare(enemy, remainingShips(prompt));
            if (target >= 0) {
                int width = enemy[0].length();
                return "\"type\":\"fire\",\"cell\":[" + target % width + "," + target / width + "]";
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
