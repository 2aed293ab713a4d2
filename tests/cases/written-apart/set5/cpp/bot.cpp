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

// Heat goes into unknown water, and holes are cold. Let it spread a few times
// and the warmest cell is the middle of the biggest unexplored patch.
struct Pond {
    static constexpr int ROUNDS = 3;
    static constexpr double KEEP = 0.36, SHARE = 0.16, SHORE = 0.45;
    char cell[28][28] = {};  // one spare all round
    double warm[28][28] = {};
    int H, W;

    explicit Pond(const std::vector<std::string>& rows) : H(rows.size()), W(rows[0].size()) {
        for (int r = 0; r < H; ++r) std::copy(rows[r].begin(), rows[r].end(), cell[r + 1] + 1);
        for (int r = 1; r <= H; ++r)
            for (int c = 1; c <= W; ++c) freeze(r, c);
        for (int r = 0; r <= H + 1; ++r)
            for (int c = 0; c <= W + 1; ++c) warm[r][c] = !cell[r][c] ? SHORE : cell[r][c] == '.';
    }

    void freeze(int r, int c) {
        for (int a : {r - 1, r, r + 1})
            for (int b : {c - 1, c, c + 1}) {
                if (cell[a][b] != '.') continue;
                if (cell[r][c] == '#' || (cell[r][c] == 'x' && a != r && b != c)) cell[a][b] = 'o';
            }
    }

    void spread() {
        double was[28][28];
        for (int r = 0; r < 28; ++r)
            for (int c = 0; c < 28; ++c) was[r][c] = cell[r][c] == 'x' ? 1000 : warm[r][c];
        for (int r = 1; r <= H; ++r)
            for (int c = 1; c <= W; ++c)
                if (cell[r][c] == '.')
                    warm[r][c] = KEEP * was[r][c] + SHARE * (was[r - 1][c] + was[r + 1][c] + was[r][c - 1] + was[r][c + 1]);
    }
};

std::string answer(const std::string& prompt) {
    if (between(prompt, R"("want":")", '"') == "fire") {
        Pond pond(enemy_rows(prompt));
        for (int i = 0; i < Pond::ROUNDS; ++i) pond.spread();
        std::vector<std::pair<double, int>> ranking;
        for (int r = 1; r <= pond.H; ++r)
            for (int c = 1; c <= pond.W; ++c)
                if (pond.cell[r][c] == '.') ranking.push_back({pond.warm[r][c], (r - 1) * 100 + c - 1});
        if (!ranking.empty()) {
            const int code = std::max_element(ranking.begin(), ranking.end())->second;
            const int x = code % 100, y = code / 100;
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
