package spind;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.rmi.server.RMISocketFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import pcal.PCalLocation;
import pcal.PcalParams;
import pcal.Region;
import pcal.TLAtoPCalMapping;
import tla2sany.parser.SimpleCharStream;
import tla2sany.parser.TLAplusParserConstants;
import tla2sany.parser.TLAplusParserTokenManager;
import tla2sany.parser.TokenMgrError;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tlc2.TLC;
import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.tool.AbstractChecker;
import tlc2.tool.Action;
import util.SimpleFilenameToStream;

/**
 * Translates PlusCal and runs TLC in one virtual machine. The arguments are TLC's; the properties
 * spind.translate, spind.translateMilliseconds and spind.depth are ours. It adds messages of its own to
 * TLC's, and the last one holds TLC's exit status or one of ours: output.h lists them.
 */
final class Launcher {
    private static final int TRANSLATED = 9001, PROGRESS = 9002, LINES = 9003, ASSUMED = 9004;
    private static final int STATUS = 9005;
    private static final int BAD_ALGORITHM = 20, SLOW_TRANSLATION = 21, TOO_DEEP = 22;
    private static final int UNREADABLE_CONFIG = 23;
    private static final String BEGIN = "\\* BEGIN TRANSLATION", END = "\\* END TRANSLATION";
    private static final long POLL_NANOSECONDS = 50_000_000;

    private static volatile boolean translating = true;

    /** One translated module. Lines count from 0; `first` is where the generated ones start. */
    private record Translation(String module, TLAtoPCalMapping mapping, List<String> text,
                               int first, int generated, int growth) {}

    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler(new Crash());
        RMISocketFactory.setSocketFactory(new NoSockets());
        new Watchdog().start();
        List<Translation> translations = new ArrayList<>();
        for (String entry : System.getProperty("spind.translate").split(",")) {
            String[] parts = entry.split(":");
            if (parts.length == 2)
                translations.add(translate(parts[0], Integer.parseInt(parts[1])));
        }
        translating = false;
        report(TRANSLATED, cpuMilliseconds() + " " + System.currentTimeMillis());

        checkConfiguration(Path.of(arguments[arguments.length - 1] + ".cfg"));
        TLC tlc = new TLC();
        if (!tlc.handleParameters(arguments))
            exit(1);
        tlc.setResolver(new SimpleFilenameToStream());
        int status = EC.ExitStatus.errorConstantToExitStatus(tlc.process());
        if (status == 0)
            reportAssumedLiveness();
        for (Translation translation : translations)
            reportLines(translation);
        exit(status);
    }

    /** TLC takes whatever its lexer refuses for the end of the file, and checks nothing after it. */
    private static void checkConfiguration(Path file) throws IOException {
        byte[] text = (Files.readString(file) + "\n").getBytes(StandardCharsets.UTF_8);
        var stream = new SimpleCharStream(new ByteArrayInputStream(text), 1, 1);
        var lexer = new TLAplusParserTokenManager(stream, TLAplusParserConstants.SPEC);
        try {
            while (lexer.getNextToken().kind != TLAplusParserConstants.EOF)
                continue;
        } catch (TokenMgrError refusal) {
            System.out.println("Unreadable at line " + stream.getBeginLine());
            exit(UNREADABLE_CONFIG);
        }
    }

    private static void exit(int status) {
        synchronized (System.out) {
            report(STATUS, Integer.toString(status));
            System.out.flush();
            Runtime.getRuntime().halt(0);
        }
    }

    private static void report(int code, String body) {
        System.out.println("@!@!@STARTMSG " + code + ":0 @!@!@\n" + body + "\n@!@!@ENDMSG " + code
                           + " @!@!@");
    }

    private static long cpuMilliseconds() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return 10 * (Long.parseLong(fields[11]) + Long.parseLong(fields[12]));
    }

    /** Rewrites the module. `commentEnd` is the line, from 1, that ends the algorithm's comment. */
    @SuppressWarnings("unchecked")
    private static Translation translate(String module, int commentEnd) throws Exception {
        Path file = Path.of(module + ".tla");
        System.out.println("Translating file " + file);
        List<String> source = new ArrayList<>(Files.readAllLines(file));
        int length = source.size();
        // A marker without checksums spares computing them, and a second parse to compare them.
        int begin = findMarker(source, 0, "BEGIN");
        if (begin >= 0)
            source.set(begin, source.get(begin).replaceFirst("(TRANSLATION).*?(\\*\\)|$)", "$1 $2"));
        else
            source.addAll(Math.min(commentEnd, length), List.of(BEGIN, END));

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
            exit(BAD_ALGORITHM);
        Files.write(file, text);
        TLAtoPCalMapping mapping = PcalParams.tlaPcalMapping;
        int first = mapping.tlaStartLine, generated = findMarker(text, first, "END") - first;
        return new Translation(module, mapping, text, first, generated, text.size() - length);
    }

    private static int findMarker(List<String> lines, int from, String word) {
        for (int i = from; i < lines.size(); i++)
            if (lines.get(i).contains(word) && lines.get(i).matches(".*" + word + " +TRANSLATION.*"))
                return i;
        return -1;
    }

    /** For each line of the translated module, the user's line that it comes from, from 1. */
    private static void reportLines(Translation translation) {
        StringBuilder body = new StringBuilder(translation.module);
        int first = translation.first, end = first + translation.generated;
        for (int line = 0; line < translation.text.size(); line++) {
            int origin = line < first ? line
                       : line >= end  ? line - translation.growth
                                      : originOf(translation, line);
            body.append(' ').append(origin + 1);
        }
        report(LINES, body.toString());
    }

    /** What stems from no single statement, such as Next, counts as the algorithm's first line. */
    private static int originOf(Translation translation, int line) {
        TLAtoPCalMapping mapping = translation.mapping;
        String text = translation.text.get(line);
        int row = line - translation.first, end = text.length();
        int start = end - text.replaceFirst("^[ /\\\\]*", "").length();
        // The translator counts lines with the old translation taken out.
        int removed = mapping.algLine < translation.first
                          ? 0 : translation.generated - translation.growth;
        try {
            Region region = new Region(new PCalLocation(row, start), new PCalLocation(row, end));
            return TLAtoPCalMapping.ApplyMapping(mapping, region).getBegin().getLine() + removed;
        } catch (RuntimeException unmapped) {
            return mapping.algLine + removed;
        }
    }

    /** TLC takes whatever the specification asserts of infinite behaviours for granted. */
    private static void reportAssumedLiveness() {
        for (Action conjunct : TLCGlobals.mainChecker.tool.getTemporals())
            if (!isFairness(conjunct.pred, 0))
                report(ASSUMED, conjunct.pred.getLocation().toString());
    }

    private static boolean isFairness(SemanticNode node, int depth) {
        if (!(node instanceof OpApplNode formula) || depth > 100)
            return false;
        switch (formula.getOperator().getName().toString()) {
        case "$WF", "$SF":
            return true;
        case "$BoundedForall", "$ConjList", "\\land":
            for (SemanticNode part : formula.getArgs())
                if (!isFairness(part, depth + 1))
                    return false;
            return true;
        default:
            return formula.getOperator() instanceof OpDefNode definition
                && isFairness(definition.getBody(), depth + 1);
        }
    }

    /** Enforces our limits, and reports progress so that a killed search has a count of states. */
    private static final class Watchdog extends Thread {
        private final long translateMilliseconds =
            Long.getLong("spind.translateMilliseconds", Long.MAX_VALUE);
        private final long depth = Long.getLong("spind.depth", 0);
        private long reported;

        @Override
        public void run() {
            for (;;) {
                LockSupport.parkNanos(POLL_NANOSECONDS);
                try {
                    if (translating && cpuMilliseconds() > translateMilliseconds)
                        exit(SLOW_TRANSLATION);
                } catch (IOException error) {
                    throw new IllegalStateException(error);
                }
                if (TLCGlobals.mainChecker != null)
                    watch(TLCGlobals.mainChecker);
            }
        }

        private void watch(AbstractChecker checker) {
            long states = checker.getDistinctStatesGenerated();
            // Level 1 is the initial states, and examining a level generates the next.
            boolean tooDeep = depth > 0 && checker.getProgress() > depth + 2;
            if (tooDeep || states > reported + reported / 8) {
                reported = states;
                report(PROGRESS, Long.toString(states));
            }
            if (tooDeep)
                exit(TOO_DEEP);
        }
    }

    /** The other threads would keep the machine waiting until its time is up. */
    private static final class Crash implements Thread.UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** TLC exports its set of states through RMI, which would listen on every address. */
    private static final class NoSockets extends RMISocketFactory {
        @Override
        public Socket createSocket(String host, int port) throws IOException {
            throw new IOException("no connections");
        }

        @Override
        public ServerSocket createServerSocket(int port) throws IOException {
            return new ServerSocket() {
                @Override
                public int getLocalPort() {
                    return 1;
                }

                @Override
                public Socket accept() {
                    for (;;)
                        LockSupport.park();
                }
            };
        }
    }
}
