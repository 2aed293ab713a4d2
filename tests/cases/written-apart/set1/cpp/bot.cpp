// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

#include <iostream>
#include <string>
#include <vector>
using namespace std;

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

// Could a ship go from (left, top) to (right, bottom)?
// -1 means no, otherwise it is how many hits the ship would cover.
int tryShip(const vector<string>& sea, int left, int top, int right, int bottom) {
    int rows = sea.size();
    int cols = sea[0].size();
    if (right >= cols || bottom >= rows) {
        return -1;
    }
    int covered = 0;
    for (int r = top - 1; r <= bottom + 1; r++) {
        for (int c = left - 1; c <= right + 1; c++) {
            if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
            bool inside = (r >= top && r <= bottom && c >= left && c <= right);
            if (sea[r][c] == '#') return -1;
            if (inside == true && sea[r][c] == 'o') return -1;
            if (inside == false && sea[r][c] == 'x') return -1;
            if (sea[r][c] == 'x') covered++;
        }
    }
    return covered;
}

std::string answer(const std::string& prompt) {
    if (between(prompt, R"("want":")", '"') == "fire") {
        const auto enemy = enemy_rows(prompt);
        const int height = enemy.size(), width = enemy[0].size();
        int chance[26][26] = {};
        // TODO skip the sizes that are already sunk
        for (int len = 1; len <= 4; len++) {
            for (int y = 0; y < height; y++) {
                for (int x = 0; x < width; x++) {
                    int across = tryShip(enemy, x, y, x + len - 1, y);
                    if (across != -1) {
                        for (int k = 0; k < len; k++) {
                            chance[y][x + k] += 1 + across * 100;
                        }
                    }
                    int down = tryShip(enemy, x, y, x, y + len - 1);
                    if (down != -1) {
                        for (int k = 0; k < len; k++) {
                            chance[y + k][x] += 1 + down * 100;
                        }
                    }
                }
            }
        }
        int bestX = -1, bestY = -1, bestChance = 0;
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                if (enemy[y][x] == '.' && chance[y][x] > bestChance) {
                    bestChance = chance[y][x];
                    bestX = x;
                    bestY = y;
                }
            }
        }
        if (bestX != -1) {
            return R"({"type":"fire","cell":[)" + to_string(bestX) + "," + to_string(bestY) + "]}";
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
