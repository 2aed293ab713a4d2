// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no library. Take one when you want more fields.

#include <bits/stdc++.h>
using namespace std;
#define rep(i,a,b) for(int i=(a);i<(b);++i)
#define sz(v) (int)(v).size()
#define pb push_back
typedef bitset<128> bs;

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

struct S { bs m, z; int l; };
vector<S> al;

void pre() {
    rep(l,1,5) rep(h,0,l>1?2:1) {
        int a=h?l:1, b=h?1:l;
        rep(r,0,11-a) rep(c,0,11-b) {
            S s; s.l=l;
            rep(i,max(r-1,0),min(r+a+1,10)) rep(j,max(c-1,0),min(c+b+1,10))
                (i>=r&&i<r+a&&j>=c&&j<c+b?s.m:s.z).set(i*10+j);
            al.pb(s);
        }
    }
}

int go(const vector<string>& e) {
    if(al.empty()) pre();
    map<char,bs> B;
    rep(i,0,100) B[e[i/10][i%10]].set(i);
    int rem[]={0,4,2,2,1};
    bs bad=B['o'], K=B['#'], H=B['x'];
    for(auto&[m,z,l]:al) if((m&K)==m&&(z&K).none()) rem[l]--, bad|=m|z;
    vector<S*> v[5];
    for(auto&s:al) if(rem[s.l]>0&&(s.m&bad).none()&&(H&~s.m).none()) v[s.l].pb(&s);
    vector<double> q(100,1);  // P(empty)
    rep(l,1,5) if(sz(v[l])) {
        int c[100]={};
        for(S*s:v[l]) rep(i,0,100) c[i]+=s->m[i];
        rep(i,0,100) if(B['.'][i]) q[i]*=pow(1-1.*c[i]/sz(v[l]),rem[l]);
    }
    auto it=min_element(q.begin(),q.end());
    return *it<1-1e-9?it-q.begin():-1;
}

std::string answer(const std::string& prompt) {
    if (between(prompt, R"("want":")", '"') == "fire") {
        const auto enemy = enemy_rows(prompt);
        int p=sz(enemy)==10&&sz(enemy[0])==10?go(enemy):-1;
        if(p>=0) return R"({"type":"fire","cell":[)"+to_string(p%10)+","+to_string(p/10)+"]}";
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
