// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// What it prints to std::cerr goes to its log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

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

std::string answer(const std::string& prompt) {
    if (between(prompt, R"("want":")", '"') == "fire") {
        const auto enemy = enemy_rows(prompt);
        const int height = enemy.size(), width = enemy[0].size();
        const auto hit = [&](int x, int y) {
            return x >= 0 && y >= 0 && x < width && y < height && enemy[y][x] == 'x';
        };
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                if (enemy[y][x] == '.' && (hit(x - 1, y) || hit(x + 1, y) || hit(x, y - 1) || hit(x, y + 1))) {
                    // Finish off a wounded ship.
                    return R"({"type":"fire","cell":[)" + std::to_string(x) + "," + std::to_string(y) + "]}";
                }
            }
        }
    }
    // A random legal command, whatever is asked for.
    return "{" + between(prompt, R"("suggestion":{)", '}') + "}";
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        // std::endl flushes. Without that the arena would never see the answer.
        if (line.rfind(R"({"type":"prompt")", 0) == 0) std::cout << answer(line) << std::endl;
    }
}
