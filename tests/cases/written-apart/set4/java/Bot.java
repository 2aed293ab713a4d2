// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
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

    static class Coordinate {
        final int column;
        final int row;

        Coordinate(int column, int row) {
            this.column = column;
            this.row = row;
        }
    }

    /** Returns all coordinates with the given symbol, in reading order. */
    static List<Coordinate> findAll(String[] enemy, char symbol) {
        List<Coordinate> result = new ArrayList<>();
        for (int row = 0; row < enemy.length; row++) {
            for (int column = 0; column < enemy[row].length(); column++) {
                if (mark(enemy, column, row) == symbol) {
                    result.add(new Coordinate(column, row));
                }
            }
        }
        return result;
    }

    /** A shot is sensible if it is new and is not next to a sunken ship. */
    static boolean isSensible(String[] enemy, Coordinate shot) {
        for (Coordinate sunken : findAll(enemy, '#')) {
            if (Math.abs(sunken.column - shot.column) < 2 && Math.abs(sunken.row - shot.row) < 2) {
                return false;
            }
        }
        return mark(enemy, shot.column, shot.row) == '.';
    }

    /** Returns the shots that we would like to take, the most important first. */
    static List<Coordinate> getCandidates(String[] enemy) {
        List<Coordinate> candidates = new ArrayList<>();

        // Step 1: both ends of the wounded ship. With a single hit, both ifs are true.
        List<Coordinate> hits = findAll(enemy, 'x');
        if (!hits.isEmpty()) {
            Coordinate head = hits.get(0);
            Coordinate tail = hits.get(hits.size() - 1);
            if (head.row == tail.row) {
                candidates.add(new Coordinate(head.column - 1, head.row));
                candidates.add(new Coordinate(tail.column + 1, tail.row));
            }
            if (head.column == tail.column) {
                candidates.add(new Coordinate(head.column, head.row - 1));
                candidates.add(new Coordinate(tail.column, tail.row + 1));
            }
        }

        // Step 2: the black squares, and after them the white squares.
        List<Coordinate> untouched = findAll(enemy, '.');
        Collections.shuffle(untouched);
        untouched.sort((a, b) -> (a.column + a.row) % 2 - (b.column + b.row) % 2);
        candidates.addAll(untouched);
        return candidates;
    }

    // The command's fields, without its braces.
    static String answer(String prompt) {
        if (between(prompt, "\"want\":\"", '"').equals("fire")) {
            String[] enemy = between(prompt, "\"view\":{\"enemy\":[", ']').replace("\"", "").split(",");
            for (Coordinate candidate : getCandidates(enemy)) {
                if (isSensible(enemy, candidate)) {
                    return "\"type\":\"fire\",\"cell\":[" + candidate.column + "," + candidate.row + "]";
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
