// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.*;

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

    static int[] dx = {1, 0, -1, 0, 1, 1, -1, -1}, dy = {0, 1, 0, -1, 1, -1, 1, -1};

    // multi-source bfs, shoot into the biggest hole
    static int[] calc(String[] f) {
        int n = f.length, m = f[0].length();
        int[][] d = new int[m][n];
        ArrayDeque<int[]> q = new ArrayDeque<>();
        int[] fin = null;
        for (int i = 0; i < m; ++i)
            for (int j = 0; j < n; ++j) {
                int msk = 0, dead = 0;
                for (int k = 0; k < 8; ++k) {
                    char c = mark(f, i + dx[k], j + dy[k]);
                    if (c == 'x') msk |= 1 << k;
                    if (c == '#') dead = 1;
                }
                if (mark(f, i, j) != '.' || dead > 0 || msk > 15) q.add(new int[] {i, j});
                else if (msk > 0) fin = new int[] {i, j};
                else d[i][j] = 9;
            }
        if (fin != null) return fin;
        while (!q.isEmpty()) {
            int[] u = q.poll();
            for (int k = 0; k < 4; ++k) {
                int a = u[0] + dx[k], b = u[1] + dy[k], w = d[u[0]][u[1]] + 1;
                if (mark(f, a, b) == ' ' || d[a][b] <= w) continue;
                d[a][b] = w;
                q.add(new int[] {a, b});
            }
        }
        TreeMap<Integer, int[]> tm = new TreeMap<>();
        for (int i = 0; i < m; ++i)
            for (int j = 0; j < n; ++j) {
                if (d[i][j] == 0) continue;
                int s = Math.min(d[i][j], 3) * 4;
                for (int k = 0; k < 4; ++k)
                    if (mark(f, i + dx[k], j + dy[k]) == '.' && d[i + dx[k]][j + dy[k]] > 0) s++;
                tm.put(s * 1009 + (i * 313 + j * 571) % 1009, new int[] {i, j});
            }
        return tm.isEmpty() ? null : tm.lastEntry().getValue();
    }

    // The command's fields, without its braces.
    static String answer(String prompt) {
        if (between(prompt, "\"want\":\"", '"').equals("fire")) {
            String[] enemy = between(prompt, "\"view\":{\"enemy\":[", ']').replace("\"", "").split(",");
            int[] r = calc(enemy);
            if (r != null) return "\"type\":\"fire\",\"cell\":[" + r[0] + "," + r[1] + "]";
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
