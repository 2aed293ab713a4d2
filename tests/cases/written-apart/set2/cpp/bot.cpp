// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

#include <algorithm>
#include <deque>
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

struct Point {
    int x, y;
    Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
    std::string toCommand() const {
        return R"({"type":"fire","cell":[)" + std::to_string(x) + "," + std::to_string(y) + "]}";
    }
};

// Keeps the board like on paper: cells that must be empty get crossed out.
class Planner {
public:
    explicit Planner(const std::vector<std::string>& rows) : m_paper(rows) {
        for (Point p : findAll('#')) {
            crossOut(p, m_sides);
            crossOut(p, m_corners);
        }
        for (Point p : findAll('x')) crossOut(p, m_corners);
    }

    std::deque<Point> makeQueue() const {
        std::deque<Point> queue = findAll('.');
        std::stable_sort(queue.begin(), queue.end(), [](Point a, Point b) { return pass(a) < pass(b); });
        for (Point wound : findAll('x'))
            for (Point side : m_sides)
                if (isBlank(wound + side)) queue.push_front(wound + side);
        return queue;
    }

private:
    // Every fourth diagonal first, then the ones halfway between, then the rest.
    static int pass(Point p) {
        switch ((p.x + p.y) % 4) {
            case 3: return 0;
            case 1: return 1;
            default: return 2;
        }
    }

    bool isBlank(Point p) const {
        if (p.y < 0 || p.y >= static_cast<int>(m_paper.size())) return false;
        if (p.x < 0 || p.x >= static_cast<int>(m_paper[p.y].size())) return false;
        return m_paper[p.y][p.x] == '.';
    }

    void crossOut(Point centre, const std::vector<Point>& offsets) {
        for (Point offset : offsets) {
            const Point p = centre + offset;
            if (isBlank(p)) m_paper[p.y][p.x] = '-';
        }
    }

    std::deque<Point> findAll(char symbol) const {
        std::deque<Point> found;
        int y = 0;
        for (const std::string& row : m_paper) {
            for (size_t at = row.find(symbol); at != std::string::npos; at = row.find(symbol, at + 1))
                found.push_back({static_cast<int>(at), y});
            ++y;
        }
        return found;
    }

    std::vector<std::string> m_paper;
    const std::vector<Point> m_sides{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const std::vector<Point> m_corners{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
};

std::string answer(const std::string& prompt) {
    if (between(prompt, R"("want":")", '"') == "fire") {
        Planner planner(enemy_rows(prompt));
        const std::deque<Point> queue = planner.makeQueue();
        if (!queue.empty()) return queue.front().toCommand();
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
