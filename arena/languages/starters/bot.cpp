// My bot. Try it with: arena check FILE
// Print only your answers with std::cout. For anything else, use std::cerr.
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

std::mt19937 rng;
std::vector<std::string> mine, theirs;  // the moves so far

// Return one of the gestures.
std::string move(const std::vector<std::string>& gestures) {
    return gestures[rng() % gestures.size()];
}

// For Penney's game: return a call. opponent is their call if they have called first, and otherwise "-".
std::string choose(const std::string& symbols, int length, const std::string& opponent) {
    std::string call;
    for (int i = 0; i < length; i++) call += symbols[rng() % 2];
    return call == opponent ? choose(symbols, length, opponent) : call;
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream stream(line);
        std::string first;
        std::vector<std::string> rest;
        stream >> first;
        for (std::string word; stream >> word;) rest.push_back(word);
        if (first == "START") rng.seed(std::stoi(line.substr(line.rfind('=') + 1)));
        if (first == "RESULT") {
            mine.push_back(rest[1]);
            theirs.push_back(rest[2]);
        }
        // std::endl sends the answer at once.
        if (first == "MOVE") std::cout << ::move(rest) << std::endl;
        if (first == "CALL") std::cout << choose(rest[0], std::stoi(rest[1]), rest[2]) << std::endl;
    }
}
