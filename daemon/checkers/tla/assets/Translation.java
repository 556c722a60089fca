package spind;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import pcal.PCalLocation;
import pcal.PcalParams;
import pcal.Region;
import pcal.TLAtoPCalMapping;

/** Translates the PlusCal algorithm of one module, in place. Lines count from 0. */
final class Translation {
    private static final String BEGIN = "\\* BEGIN TRANSLATION", END = "\\* END TRANSLATION";

    private final String module;
    private final List<String> text;
    private final TLAtoPCalMapping mapping; // null if the file's own translation is kept
    private final int first, generated, growth; // `first` is where the generated lines start

    /** `commentEnd` is the line, from 1, that ends the algorithm's comment. */
    Translation(String module, int commentEnd) throws Exception {
        this.module = module;
        Path file = Path.of(module + ".tla");
        System.out.println("Translating file " + file);
        List<String> own = Files.readAllLines(file), source = new ArrayList<>(own);
        int begin = findMarker(own, 0, "BEGIN");
        if (begin < 0)
            source.addAll(Math.min(commentEnd, own.size()), List.of(BEGIN, END));
        List<String> fresh = translate(source);
        first = PcalParams.tlaPcalMapping.tlaStartLine;
        generated = findMarker(fresh, first, "END") - first;
        growth = fresh.size() - own.size();

        boolean keepOwn = begin >= 0 && review(own, begin, fresh);
        mapping = keepOwn ? null : PcalParams.tlaPcalMapping;
        text = new ArrayList<>(keepOwn ? own : fresh);
        // A marker without checksums spares the parser a second translation to compare them.
        int marker = keepOwn ? begin : first - 1;
        text.set(marker, text.get(marker).replaceFirst("(TRANSLATION).*?(\\*\\)|$)", "$1 $2"));
        Files.write(file, text);
    }

    @SuppressWarnings("unchecked")
    private static List<String> translate(List<String> source) throws Exception {
        PcalParams.resetParams();
        Method perform = Class.forName("pcal.trans").getMethod("performTranslation", List.class);
        perform.setAccessible(true);
        List<String> text = null;
        try {
            text = (List<String>)perform.invoke(null, source);
        } catch (InvocationTargetException crash) {
            System.out.println("The translator failed: " + crash.getCause());
        }
        if (text == null)
            Launcher.exit(Launcher.BAD_ALGORITHM);
        return text;
    }

    private static int findMarker(List<String> lines, int from, String word) {
        for (int i = from; i < lines.size(); i++)
            if (lines.get(i).contains(word) &&
                lines.get(i).matches(".*" + word + " +TRANSLATION.*"))
                return i;
        return -1;
    }

    /** Null if the marker has none for this language. */
    private static String checksum(String marker, String language) {
        Matcher match =
            Pattern.compile("(?i)sum\\(" + language + "\\)\\s*=\\s*\"(\\w*)\"").matcher(marker);
        return match.find() ? match.group(1) : null;
    }

    /** Without comments and layout, and perhaps sorted: translators differ in these. */
    private static String[] words(List<String> lines, boolean sorted) {
        String[] words =
            String.join("\n", lines).replaceAll("\\\\\\*.*", "").strip().split("[\\s,]+");
        if (sorted)
            Arrays.sort(words);
        return words;
    }

    /**
     * Reports a translation in the file that differs from the fresh one. Returns whether it is to
     * be kept: its checksums show that it was edited, and that the algorithm was not.
     */
    private boolean review(List<String> own, int begin, List<String> fresh) {
        List<String> theirs = own.subList(begin + 1, findMarker(own, begin + 1, "END"));
        List<String> ours = fresh.subList(first, first + generated);
        CRC32 actual = new CRC32();
        actual.update(String.join("", theirs).getBytes(StandardCharsets.UTF_8));
        String stated = checksum(own.get(begin), "tla\\+?");
        boolean untouched = Long.toHexString(actual.getValue()).equals(stated);
        if (words(theirs, false)[0].isEmpty() ||
            Arrays.equals(words(theirs, untouched), words(ours, untouched)))
            return false;
        String algorithm = checksum(own.get(begin), "p(?:lus)?cal");
        boolean edited = stated != null && !untouched;
        boolean keep = edited && !Boolean.getBoolean("spind.graded") &&
                       (algorithm == null ||
                        algorithm.equals(checksum(fresh.get(first - 1), "p(?:lus)?cal")));
        Launcher.report(Launcher.OWN_TRANSLATION,
                        module + " " + (begin + 1) +
                            (keep ? " kept" : edited ? " edited" : " differs"));
        return keep;
    }

    boolean defines(String name) {
        return String.join("\n", text).contains("\n" + name + " ==");
    }

    /** For each line of the translated module, the user's line that it comes from, from 1. */
    void reportLines() {
        StringBuilder body = new StringBuilder(module);
        for (int line = 0; mapping != null && line < text.size(); line++) {
            int origin = line < first ? line
                       : line >= first + generated ? line - growth
                                                   : originOf(line);
            body.append(' ').append(origin + 1);
        }
        Launcher.report(Launcher.LINES, body.toString());
    }

    /** What stems from no single statement, such as Next, counts as the algorithm's first line. */
    private int originOf(int line) {
        String generatedLine = text.get(line);
        int row = line - first, start = 0, end = generatedLine.length();
        while (start < end && " /\\".indexOf(generatedLine.charAt(start)) >= 0)
            start++;
        // The translator counts lines with the old translation taken out.
        int removed = mapping.algLine < first ? 0 : generated - growth;
        try {
            Region region = new Region(new PCalLocation(row, start), new PCalLocation(row, end));
            return TLAtoPCalMapping.ApplyMapping(mapping, region).getBegin().getLine() + removed;
        } catch (RuntimeException unmapped) {
            return mapping.algLine + removed;
        }
    }
}
