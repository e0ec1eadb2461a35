// My bot. Try it with: arena check FILE
// Print only your answers with System.out. For anything else, use System.err.
import java.io.*;
import java.util.*;

class Bot {
    static Random rng = new Random();
    static List<String> mine = new ArrayList<>(), theirs = new ArrayList<>();  // the moves so far

    // Return one of the gestures.
    static String move(List<String> gestures) {
        return gestures.get(rng.nextInt(gestures.size()));
    }

    // For Penney's game: return a call. opponent is their call if they have called first, and otherwise "-".
    static String choose(String symbols, int length, String opponent) {
        StringBuilder call = new StringBuilder();
        for (int i = 0; i < length; i++) call.append(symbols.charAt(rng.nextInt(2)));
        return opponent.contentEquals(call) ? choose(symbols, length, opponent) : call.toString();
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            if (words[0].equals("START")) rng.setSeed(Integer.parseInt(line.substring(line.lastIndexOf('=') + 1)));
            if (words[0].equals("RESULT")) {
                mine.add(words[2]);
                theirs.add(words[3]);
            }
            if (words[0].equals("MOVE")) System.out.println(move(Arrays.asList(words).subList(1, words.length)));
            if (words[0].equals("CALL")) System.out.println(choose(words[1], Integer.parseInt(words[2]), words[3]));
        }
    }
}
