// My bot. Try it with: arena check FILE
// Print only your answers with printf. For anything else, use fprintf(stderr, ...).
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Return one of the gestures. mine and theirs are the last round's moves, and are "" in the first round.
const char *move(char *gestures[], int count, const char *mine, const char *theirs) {
    return gestures[rand() % count];
}

// For Penney's game: fill in call. theirs is their call if they have called first, and otherwise "-".
void choose(char *call, const char *symbols, int length, const char *theirs) {
    do {
        for (int i = 0; i < length; i++) call[i] = symbols[rand() % 2];
    } while (strcmp(call, theirs) == 0);
}

int main(void) {
    static char line[100000], mine[200], theirs[200], call[200], *words[1000];
    while (fgets(line, sizeof line, stdin)) {
        int count = 0;
        for (char *word = strtok(line, " \n"); word && count < 1000; word = strtok(NULL, " \n")) words[count++] = word;
        if (strcmp(words[0], "START") == 0) srand(atoi(words[count - 1] + strlen("seed=")));
        if (strcmp(words[0], "RESULT") == 0) {
            strcpy(mine, words[2]);
            strcpy(theirs, words[3]);
        }
        if (strcmp(words[0], "MOVE") == 0) puts(move(words + 1, count - 1, mine, theirs));
        if (strcmp(words[0], "CALL") == 0) {
            choose(call, words[1], atoi(words[2]), words[3]);
            puts(call);
        }
        fflush(stdout);  // or the answer waits in a buffer, and never arrives
    }
}
