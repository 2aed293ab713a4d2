// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

// The text between `opening` and the next `closing`.
std::string between(const std::string& line, const std::string& opening, char closing) {
    const size_t start = line.rfind(opening) + opening.size();
    return line.substr(start, line.find(closing, start) - start);
}

// enemy[y][x] is '.' not fired at, 'o' miss, 'x' hit or '#' sunk.
std::vector<std::string> enemy_rows(const std::string& prompt) {
    std::vector<std::string> rows(1);
    for (char mark : between(prompt, R"("view":{"enemy":[)", ']')) {
        if (mark == ',') rows.emplace_back();
        else if (mark != '"') rows.back() += mark;
    }
    return rows;
}

// Gives every cell points. The cell with the most points gets shot.
class Scorer {
public:
    explicit Scorer(const std::vector<std::string>& rows) : sea_(rows), h_(rows.size()), w_(rows[0].size()) {
        // pretend that we already missed all around the sunk ships
        for (int r = 0; r < h_; ++r)
            for (int c = 0; c < w_; ++c)
                if (sea_[r][c] == '#') fence(r, c);
    }

    bool best(int& bestRow, int& bestCol) const {
        int top = -1;
        for (int r = 0; r < h_; ++r) {
            for (int c = 0; c < w_; ++c) {
                if (sea_[r][c] != '.') continue;
                int p = points(r, c);
                if (p > top) {
                    top = p;
                    bestRow = r;
                    bestCol = c;
                }
            }
        }
        return top >= 0;
    }

private:
    void fence(int r, int c) {
        for (int a = std::max(0, r - 1); a <= std::min(h_ - 1, r + 1); ++a)
            for (int b = std::max(0, c - 1); b <= std::min(w_ - 1, c + 1); ++b)
                if (sea_[a][b] == '.') sea_[a][b] = 'o';
    }

    // how many `what` in a row, going away from (r, c). Stops at 3
    int run(int r, int c, int dr, int dc, char what) const {
        int len = 0;
        while (len < 3) {
            r += dr;
            c += dc;
            if (r < 0 || r >= h_ || c < 0 || c >= w_ || sea_[r][c] != what) break;
            ++len;
        }
        return len;
    }

    int points(int r, int c) const {
        int across = run(r, c, 0, -1, 'x') + run(r, c, 0, 1, 'x');
        int down = run(r, c, -1, 0, 'x') + run(r, c, 1, 0, 'x');
        int total = 1000 * std::max(across, down);  // wounded ships first, a longer line is better
        if (((r ^ c) & 1) == 0) total += 10;        // chessboard from the lecture
        total += (1 + run(r, c, 0, -1, '.')) * (1 + run(r, c, 0, 1, '.'));
        total += (1 + run(r, c, -1, 0, '.')) * (1 + run(r, c, 1, 0, '.'));
        return total;
    }

    std::vector<std::string> sea_;
    int h_, w_;
};

std::string answer(const std::string& prompt) {
    if (between(prompt, R"("want":")", '"') == "fire") {
        const auto enemy = enemy_rows(prompt);
        int x = 0, y = 0;
        if (Scorer(enemy).best(y, x)) {
            return R"({"type":"fire","cell":[)" + std::to_string(x) + "," + std::to_string(y) + "]}";
        }
    }
    // A random legal command, whatever is asked for.
    return "{" + between(prompt, R"("suggestion":{)", '}') + "}";
}

int main() {
    std::ios::sync_with_stdio(false);
    // One process plays this many games, which is many times faster. Their prompts come mixed, so keep
    // anything that you remember under the prompt's game.
    std::cout << R"({"type":"hello","games_at_once":128})" << std::endl;
    for (std::string line; std::getline(std::cin, line);) {
        if (line.rfind(R"({"type":"prompt")", 0) != 0) continue;
        const std::string game = between(line, R"("game":")", '"'), command = answer(line);
        // std::endl flushes. Without that the arena would never see the answer.
        std::cout << R"({"game":")" << game << R"(",)" << command.substr(1) << std::endl;
    }
}
