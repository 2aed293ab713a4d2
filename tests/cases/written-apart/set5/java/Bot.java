// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.StringJoiner;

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

    static Random dice = new Random();

    // I drew these on squared paper. Each ship is its squares, column digit then row digit.
    static final String[] SECRET_BASES = {
        "00 10 20 30/79 89 99/90 91 92/08 09/50 60/04/44/76/38",
        "93 94 95 96/02 03 04/29 39 49/30 40/79 89/81/07/53/46",
        "39 49 59 69/10 20 30/05 06 07/80 90/95 96/33/62/56/99",
    };

    /** Picks one of my drawings and turns it into JSON. */
    static String hideMyShips() {
        String drawing = SECRET_BASES[dice.nextInt(SECRET_BASES.length)];
        StringJoiner allShips = new StringJoiner(",", "[", "]");
        for (String ship : drawing.split("/")) {
            StringJoiner oneShip = new StringJoiner(",", "[", "]");
            for (String square : ship.split(" ")) {
                oneShip.add("[" + square.charAt(0) + "," + square.charAt(1) + "]");
            }
            allShips.add(oneShip.toString());
        }
        return "\"type\":\"place_fleet\",\"units\":" + allShips;
    }

    /** The nine squares with this one in the middle, as a word. */
    static String lookThroughWindow(String[] enemy, int column, int row) {
        String window = "";
        for (int i = 0; i < 9; i++) {
            window = window + mark(enemy, column - 1 + i % 3, row - 1 + i / 3);
        }
        return window;
    }

    /** Holds auditions: 12 random squares try out, and the one with the most dots near it wins. */
    static String audition(String[] enemy) {
        String champion = null;
        int championDots = 0;
        int contestants = 0;
        int attempts = 0;
        while (contestants < 12 && attempts < 3000) {
            attempts++;
            int column = dice.nextInt(10);
            int row = dice.nextInt(10);
            String window = lookThroughWindow(enemy, column, row);
            if (window.charAt(4) == '.' && window.contains("#") == false) {
                contestants++;
                int dots = 9 - window.replace(".", "").length();
                if (dots > championDots) {
                    championDots = dots;
                    champion = column + "," + row;
                }
            }
        }
        return champion;
    }

    // The command's fields, without its braces.
    static String answer(String prompt) {
        if (between(prompt, "\"want\":\"", '"').equals("place_fleet")) {
            return hideMyShips();
        }
        if (between(prompt, "\"want\":\"", '"').equals("fire")) {
            String[] enemy = between(prompt, "\"view\":{\"enemy\":[", ']').replace("\"", "").split(",");
            for (int y = 0; y < enemy.length; y++) {
                for (int x = 0; x < enemy[y].length(); x++) {
                    boolean besideAHit = mark(enemy, x - 1, y) == 'x' || mark(enemy, x + 1, y) == 'x'
                            || mark(enemy, x, y - 1) == 'x' || mark(enemy, x, y + 1) == 'x';
                    if (mark(enemy, x, y) == '.' && besideAHit) {
                        // Finish off a wounded ship.
                        return "\"type\":\"fire\",\"cell\":[" + x + "," + y + "]";
                    }
                }
            }
            String champion = audition(enemy);
            if (champion != null) {
                return "\"type\":\"fire\",\"cell\":[" + champion + "]";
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
